// A scene is searched tile by tile. Each is read with all that bears on its cells, so no seam shows in the result.
import { cross, range } from 'd3-array';
import type { Box } from '../../../src-preload/shared/terms.ts';
import type { Size } from '../../imagery/pixels.ts';
import type { RasterInfo } from '../../imagery/raster.ts';
import { grown, intersectionOf } from '../../../src-preload/shared/boxes.ts';
import { LATTICE_PX } from './layers.ts';
import type { Zoom } from './sampling.ts';
import { zoomedSize } from './view.ts';

/** Large enough that the halo adds little. A strip is decoded whole, so a scene in strips is searched in wide tiles. */
const SQUARE_TILE = { width: 2048, height: 2048 };
const WIDE_TILE = { width: 4096, height: 1280 };

/** The reach of the network's receptive field, and of the cells that answer for one large target. */
export const HALO_PX = 6 * LATTICE_PX;

/** In the network's pixels. The cells of `core` are the tile's own, and `window` is what is read for them. */
export interface Tile {
  core: Box;
  window: Box;
}

/** Row by row. The sides of `tile`, and `haloPx`, are on the lattice. */
export function tilesOver({ width, height }: Size, tile: Size, haloPx: number): Tile[] {
  const [right, bottom] = [width, height].map((side) => Math.ceil(side / LATTICE_PX) * LATTICE_PX);
  const whole: Box = [0, 0, right, bottom];
  return cross(range(0, bottom, tile.height), range(0, right, tile.width), (y, x) => {
    const core = intersectionOf([x, y, x + tile.width, y + tile.height], whole);
    return { core, window: intersectionOf(grown(core, haloPx), whole) };
  });
}

export function searchTilesOf(info: RasterInfo, zoom: Zoom): Tile[] {
  return tilesOver(zoomedSize(info, zoom), info.block.height < HALO_PX ? WIDE_TILE : SQUARE_TILE, HALO_PX);
}

/** A tile's core in the pixels of its window. */
export const coreInWindow = ({ core, window }: Tile): Box => core.map((edge, i) => edge - window[i % 2]) as Box;
