// The detector's work on worker threads.
import type { Box, Corners, DetectionSettings, Extent } from '../../src-preload/shared/terms.ts';
import { cutChip, type Chip } from '../imagery/chip.ts';
import { withRaster, type RasterSource } from '../imagery/held-open.ts';
import type { Region } from '../imagery/raster.ts';
import { minSpreadOf, type Hit } from './cfar/hits.ts';
import { joinSeams, searchTile, tilesOf, type Findings } from './cfar/tiles.ts';
import { extentOf } from './describe.ts';

interface Search {
  scene: RasterSource;
  settings: DetectionSettings;
}

export function planTiles(scene: RasterSource): Promise<{ tiles: Region[]; minSpread: number }> {
  return withRaster(scene, async (raster) => ({ tiles: tilesOf(raster.info), minSpread: await minSpreadOf(raster) }));
}

export function detectInTile({
  scene,
  settings,
  tile,
  minSpread,
}: Search & { tile: Region; minSpread: number }): Promise<Findings> {
  return withRaster(scene, (raster) => searchTile(raster, tile, settings, minSpread));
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

export const measureBox = ({
  scene,
  corners,
}: {
  scene: RasterSource;
  corners: Corners;
}): Promise<Extent | undefined> => withRaster(scene, (raster) => extentOf(corners, raster));
