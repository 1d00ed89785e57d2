// The detector's work on worker threads.
import type { Box, DetectionSettings } from '../../src-preload/shared/terms.ts';
import { cutChip, type Chip } from '../imagery/chip.ts';
import { withRaster, type RasterSource } from '../imagery/held-open.ts';
import type { Region } from '../imagery/raster.ts';
import type { Hit } from './cfar.ts';
import { linearised, logarithmOf, type Logarithm } from './logarithmic.ts';
import { joinSeams, searchTile, tilesOf, type Findings } from './tiles.ts';

interface Search {
  scene: RasterSource;
  settings: DetectionSettings;
}

export function planTiles(scene: RasterSource): Promise<{ tiles: Region[]; logarithm?: Logarithm }> {
  return withRaster(scene, async (raster) => ({ tiles: tilesOf(raster.info), logarithm: await logarithmOf(raster) }));
}

export function detectInTile({
  scene,
  settings,
  tile,
  logarithm,
}: Search & { tile: Region; logarithm?: Logarithm }): Promise<Findings> {
  return withRaster(scene, (raster) => searchTile(linearised(raster, logarithm), tile, settings));
}

export function detectOnSeams({
  scene,
  settings,
  heldOver,
  bottomPx,
}: Search & { heldOver: Hit[]; bottomPx: number }): Promise<Findings> {
  return withRaster(scene, (raster) => joinSeams(raster, heldOver, bottomPx, settings));
}

export function cutChips({ scene, boxes }: { scene: RasterSource; boxes: Box[] }): Promise<Chip[]> {
  return withRaster(scene, async (raster) => {
    const chips = [];
    for (const box of boxes) chips.push(await cutChip(raster, box));
    return chips;
  });
}
