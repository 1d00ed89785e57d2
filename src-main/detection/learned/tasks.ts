// The learned detector's work on worker threads, which is all but the network itself.
import { sizeLimitsPx } from '../../../src-preload/shared/measure.ts';
import type { Box, Corners, Detection, DetectionSettings, Point } from '../../../src-preload/shared/terms.ts';
import { withRaster, type RasterSource } from '../../imagery/held-open.ts';
import { boxArea, intersectionOf, isOfSize } from '../../../src-preload/shared/boxes.ts';
import { described, rounded } from '../describe.ts';
import type { SceneTruth } from '../truth.ts';
import type { Found } from './decode.ts';
import type { Patch, Sampling } from './detector.ts';
import { cutPatch } from './patches.ts';
import { zoomFor, type Zoom } from './sampling.ts';
import { searchTilesOf, type Tile } from './tiles.ts';
import { readView, type View } from './view.ts';

interface Zoomed {
  scene: RasterSource;
  zoom: Zoom;
}

export function planViews({
  scene,
  sampling,
}: {
  scene: RasterSource;
  sampling: Sampling;
}): Promise<{ zoom: Zoom; tiles: Tile[] }> {
  return withRaster(scene, ({ info }) => {
    const zoom = zoomFor(sampling, info.geometry);
    return { zoom, tiles: searchTilesOf(info, zoom) };
  });
}

/** Nothing, where the scene has no data. */
export async function viewOfTile({ scene, zoom, tile }: Zoomed & { tile: Tile }): Promise<View | undefined> {
  const view = await withRaster(scene, (raster) => readView(raster, zoom, tile.window));
  return view.codes.some((code) => code > 0) ? view : undefined;
}

export interface TileFindings extends Zoomed {
  tile: Tile;
  found: Found[];
  settings: DetectionSettings;
}

/** From the pixels of a tile's window to the scene's. The network has learned its sizes, so only given limits hold. */
export function placeInScene({ scene, zoom, tile: { window }, found, settings }: TileFindings): Promise<Detection[]> {
  return withRaster(scene, (raster) => {
    const { width, height, geometry } = raster.info;
    const { minSizePx = 1, maxSizePx = Infinity } = settings;
    const limits = sizeLimitsPx({ ...settings, minSizePx, maxSizePx }, geometry.spacingM);
    const place = ([x, y]: Point): Point => [(window[0] + x) / zoom.x, (window[1] + y) / zoom.y];
    return found.flatMap(({ box: [x0, y0, x1, y1], corners, score }) => {
      const edges = [...place([x0, y0]), ...place([x1, y1])].map((edge) => Math.round(edge)) as Box;
      const box = intersectionOf(edges, [0, 0, width, height]);
      if (boxArea(box) === 0 || !isOfSize(box, limits)) return [];
      return described({ box, score: rounded(score, 3), corners: corners.map(place) as Corners }, raster);
    });
  });
}

export function cutPatches({
  scene,
  zoom,
  tiles,
  key,
  truth,
}: Zoomed & { tiles: Tile[]; key: string; truth: SceneTruth }): Promise<Patch[]> {
  return withRaster(scene, (raster) => Array.fromAsync(tiles, (tile) => cutPatch(raster, zoom, tile, key, truth)));
}
