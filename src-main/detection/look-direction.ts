// Finds the targets whose shadows tell the range direction of a scene, or of a folder of chips.
import { sort } from 'd3-array';
import { DetectionSettings, type Box, type Geometry, type ReadOptions } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { cutChip, type Chip } from '../imagery/chip.ts';
import { withRaster, type RasterSource } from '../imagery/held-open.ts';
import { readChipFile } from '../imagery/open.ts';
import type { Raster } from '../imagery/raster.ts';
import type { Look } from '../preprocess/looks.ts';
import { rangeDirectionFromShadows, witnessesAmong } from '../preprocess/range-direction.ts';
import { minSpreadOf } from './cfar/hits.ts';
import { searchTile, tilesOf } from './cfar/tiles.ts';

/** Opening a huge scene must stay quick, so only this many pixels about its middle are searched. */
const MAX_SEARCHED_PIXELS = 24e6;

/** In coarser pixels, no vehicle's shadow has a shape. */
const MAX_SPACING_M = 1.5;

const needsEstimate = ({ rangeDirection, spacingM }: Geometry): boolean =>
  rangeDirection === undefined && (!spacingM || Math.max(spacingM.x, spacingM.y) <= MAX_SPACING_M);

async function estimateFrom(chips: AsyncIterable<Chip>): Promise<Geometry | undefined> {
  const rangeDirection = await rangeDirectionFromShadows(chips);
  return rangeDirection === undefined ? undefined : { rangeDirection };
}

/** A file that cannot be read is left for the work that follows to name. */
function unlessUnreadable(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
}

async function* chipsIn(paths: string[], options?: ReadOptions): AsyncGenerator<Chip> {
  for (const path of witnessesAmong(paths)) {
    const chip = await readChipFile(path, options).catch(unlessUnreadable);
    if (chip && !needsEstimate(chip.geometry)) return;
    if (chip) yield chip;
  }
}

/** From the middle outwards, since a collection is aimed at what matters. */
async function detectedBoxes(raster: Raster): Promise<Box[]> {
  const { width, height } = raster.info;
  const tiles = sort(tilesOf(raster.info), (tile) =>
    Math.hypot(2 * tile.x + tile.width - width, 2 * tile.y + tile.height - height),
  );
  const boxes: Box[] = [];
  const minSpread = await minSpreadOf(raster);
  let searched = 0;
  for (const tile of tiles) {
    const { detections } = await searchTile(raster, tile, DetectionSettings.parse({}), minSpread);
    for (const { box } of detections) boxes.push(box);
    if ((searched += tile.width * tile.height) >= MAX_SEARCHED_PIXELS) break;
  }
  return boxes;
}

/** What the shadows in a scene show, if its file and the user leave that unsaid. Without `boxes`, it finds its own. */
export function estimateInScene({
  scene,
  boxes,
}: {
  scene: RasterSource;
  boxes?: Box[];
}): Promise<Geometry | undefined> {
  async function* targetsIn(raster: Raster): AsyncGenerator<Chip> {
    if (!needsEstimate(raster.info.geometry)) return;
    for (const box of witnessesAmong(boxes ?? (await detectedBoxes(raster)))) yield await cutChip(raster, box);
  }
  return withRaster(scene, (raster) => estimateFrom(targetsIn(raster))).catch(unlessUnreadable);
}

export function estimateInLook({
  paths,
  boxes,
  options,
}: Look & { options?: ReadOptions }): Promise<Geometry | undefined> {
  return boxes ? estimateInScene({ scene: { path: paths[0], options }, boxes }) : estimateFrom(chipsIn(paths, options));
}
