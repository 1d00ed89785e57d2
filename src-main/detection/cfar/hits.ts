// The constant false alarm rate test: which cells stand out from the clutter around them.
import type { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import type { Samples } from '../../imagery/pixels.ts';
import type { Raster, Region } from '../../imagery/raster.ts';
import { CELL_PX, cellsOf } from './cells.ts';
import { CLUTTER_REACH_CELLS, estimateClutter, PATCH_CELLS } from './clutter.ts';

/** The context that is read on each side of a tile, so that its clutter is what it would be in the whole scene. */
export const HALO_PX = CLUTTER_REACH_CELLS * CELL_PX;

/** A cell passes at this many spreads above the clutter's level. It is low, since whole objects are tested again. */
export const HIT_SPREADS = 4.5;

/** Heavily filtered clutter is so smooth that any mottling would pass, so the spread is at least this share of the level. */
const MIN_SPREAD_SHARE = 0.05;

/** In an 8-bit picture, differences of a few counts are compression's doing. */
const MIN_SPREAD_OF_PICTURES = 4;

/** A picture that is darker than so many of those shows no ground, by which a crowd of targets is told from a town. */
const BLACK_SPREADS = 2;

/** What is read at a time to tell a picture. */
const SCAN_PIXELS = 2 ** 22;

/** A cell that passed the test, at its place among the scene's cells. */
export interface Hit {
  x: number;
  y: number;
  /** Its amplitude less the clutter's level. */
  excess: number;
  spread: number;
  /** For a cell on the scene's edge: the spread of the busier blocks about it, over `spread`. */
  roughness?: number;
  onBlack: boolean;
}

/** The factor on every threshold: 1 at the middle sensitivity, and 1 dB less for each step up. */
export function strictnessOf({ sensitivity }: DetectionSettings): number {
  return 10 ** ((5 - sensitivity) / 20);
}

/** Whole numbers up to 255 are a picture's, whatever type holds them. Nodata is left out. */
const arePictureValues = (values: Samples): boolean => {
  for (let i = 0; i < values.length; i++)
    if (values[i] !== (values[i] & 0xff) && !Number.isNaN(values[i])) return false;
  return true;
};

/** The least spread that a scene's clutter is given. The search for a value that no picture holds seldom takes long. */
export async function minSpreadOf(raster: Raster): Promise<number> {
  const { width, height, complex, geometry } = raster.info;
  if (complex || (geometry.scale ?? 'amplitude') !== 'amplitude') return 0;
  const rows = Math.ceil(SCAN_PIXELS / width);
  for (let y = 0; y < height; y += rows) {
    const { values } = await raster.read({ x: 0, y, width, height: Math.min(rows, height - y) });
    if (values instanceof Uint8Array) break;
    if (!arePictureValues(values)) return 0;
  }
  return MIN_SPREAD_OF_PICTURES;
}

/** The hits in a tile, row by row. The tile starts on a patch. */
export async function findHits(
  raster: Raster,
  tile: Region,
  settings: DetectionSettings,
  minSpread: number,
): Promise<Hit[]> {
  const x = Math.max(tile.x - HALO_PX, 0);
  const y = Math.max(tile.y - HALO_PX, 0);
  const width = Math.min(tile.x + tile.width + HALO_PX, raster.info.width) - x;
  const height = Math.min(tile.y + tile.height + HALO_PX, raster.info.height) - y;
  const pixels = await raster.read({ x, y, width, height });
  const cells = cellsOf(pixels, raster.info.geometry.scale);
  const blackLevel = BLACK_SPREADS * minSpread;
  const clutter = estimateClutter(cells, blackLevel);

  const spreads = HIT_SPREADS * strictnessOf(settings);
  const [left, top, right, bottom] = [tile.x - x, tile.y - y, tile.x + tile.width - x, tile.y + tile.height - y].map(
    (edge) => Math.floor(edge / CELL_PX),
  );
  const hits: Hit[] = [];
  for (let row = top; row < bottom; row++) {
    const values = cells.values.subarray(row * cells.width);
    let patch = Math.floor(row / PATCH_CELLS) * clutter.level.width + left / PATCH_CELLS;
    for (let start = left; start < right; start += PATCH_CELLS, patch++) {
      const level = clutter.level.values[patch];
      const spread = Math.max(clutter.spread.values[patch], MIN_SPREAD_SHARE * level, minSpread);
      const threshold = level + spreads * spread;
      for (let column = start, end = Math.min(start + PATCH_CELLS, right); column < end; column++) {
        if (values[column] > threshold) {
          // A tile's own cells reach the edge of what was read only where the scene ends.
          const isOnEdge = column === 0 || row === 0 || column === cells.width - 1 || row === cells.height - 1;
          const roughness = isOnEdge ? clutter.busySpreadOf(patch) / spread : undefined;
          hits.push({
            x: column + x / CELL_PX,
            y: row + y / CELL_PX,
            excess: values[column] - level,
            spread,
            roughness,
            onBlack: level < blackLevel,
          });
        }
      }
    }
  }
  return hits;
}
