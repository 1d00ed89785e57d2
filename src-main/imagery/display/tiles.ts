import { codesOf, NODATA_CODE, TILE_PX } from '../../../src-preload/shared/display.ts';
import type { Raster, Region } from '../raster.ts';
import { readAmplitudes, reduced, type Amplitudes } from './amplitudes.ts';
import { FIRST_SKETCHED_LEVEL, readOverview, STORED_LEVELS } from './overviews.ts';

export interface TileAddress {
  level: number;
  column: number;
  row: number;
}

export interface Overviews {
  folder: string;
  /** Below this row of the scene they are only a sketch. */
  refinedRows: number;
}

async function amplitudesAt(raster: Raster, region: Region, level: number, overviews?: Overviews): Promise<Amplitudes> {
  const stored = STORED_LEVELS.findLast((candidate) => candidate <= level);
  if (!overviews || stored === undefined) return reduced(await readAmplitudes(raster, region), 2 ** level);
  if (stored < FIRST_SKETCHED_LEVEL && region.y + region.height > overviews.refinedRows) {
    return readAmplitudes(raster, region, 2 ** level);
  }
  return reduced(readOverview(overviews.folder, raster.info, stored, region), 2 ** (level - stored));
}

/** The amplitude codes of a whole tile, with nodata past the scene's edges. */
export async function tileOf(
  raster: Raster,
  { level, column, row }: TileAddress,
  overviews?: Overviews,
): Promise<Uint16Array<ArrayBuffer>> {
  const tile = new Uint16Array(TILE_PX ** 2).fill(NODATA_CODE);
  const side = TILE_PX * 2 ** level;
  const [x, y] = [column * side, row * side];
  const region = { x, y, width: Math.min(side, raster.info.width - x), height: Math.min(side, raster.info.height - y) };
  if (region.width <= 0 || region.height <= 0) return tile;

  const { width, height, values } = await amplitudesAt(raster, region, level, overviews);
  const codes = codesOf(values);
  for (let line = 0; line < height; line++) tile.set(codes.subarray(line * width, (line + 1) * width), line * TILE_PX);
  return tile;
}
