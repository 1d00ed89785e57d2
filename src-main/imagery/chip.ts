import type { Box, Corners, Geometry, Origins } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { groundSpacingM } from './geolocation/earth.ts';
import { narrowed, type Pixels, type Samples, type Size } from './pixels.ts';
import type { LonLat, RadarParameters, Raster, RasterInfo, Region } from './raster.ts';

/** A small image with one target near its centre. */
export interface Chip extends Pixels {
  geometry: Geometry;
  /** Left out of a chip that no file gave. */
  origins?: Origins;
  radar?: RadarParameters;
  /**
   * The size, in its own pixels, of the upright box that it was cut about, and an oriented box's corners from that box's
   * centre. A whole file has none.
   */
  box?: Size & { corners?: Corners };
  /** Where its middle lies on the ground, and the size of a pixel there, if its image has a position. */
  centre?: LonLat & { spacingM: { x: number; y: number } };
  /** Its `scatteringMap`, where that has been fitted already. */
  scatteringMap?: Float32Array;
}

/** A longer side makes an image a scene, from which chips are cut. */
export const MAX_CHIP_SIDE = 1024;

/** An image with no label and a longer side is taken for a scene. */
export const MAX_UNLABELLED_CHIP_SIDE = 512;

/** Room for a vehicle and its shadow, with a click that is well off centre. Coarse pixels still show enough ground. */
const MIN_CUT_M = 25;
const MIN_CUT_SIDE = 128;

/** The context that is kept on each side of a box, as a share of its longer side. */
const MARGIN_SHARE = 0.25;

export function wholeImage({ width, height }: Pick<RasterInfo, 'width' | 'height'>): Region {
  return { x: 0, y: 0, width, height };
}

/** The region of this size that has a box in its middle. It may reach past the image's edges. */
export function regionCentredOn([x0, y0, x1, y1]: Box, { width, height }: Size): Region {
  return { x: Math.round((x0 + x1 - width) / 2), y: Math.round((y0 + y1 - height) / 2), width, height };
}

/** What the chip of a box covers: a square in metres where the spacing is known, and otherwise in pixels. */
export function regionAround(box: Box, spacingM?: Geometry['spacingM']): Region {
  const [x0, y0, x1, y1] = box;
  const { x, y } = spacingM ?? { x: 1, y: 1 };
  const wanted = Math.max((x1 - x0) * x, (y1 - y0) * y) * (1 + 2 * MARGIN_SHARE);
  const side = spacingM ? Math.max(wanted, MIN_CUT_M) : wanted;
  const pixels = (spacing: number): number =>
    Math.ceil(Math.min(Math.max(side / spacing, MIN_CUT_SIDE), MAX_CHIP_SIDE));
  return regionCentredOn(box, { width: pixels(x), height: pixels(y) });
}

export function boxCueOf([x0, y0, x1, y1]: Box, corners?: Corners | null): Chip['box'] {
  const centred = corners?.map(([x, y]) => [x - (x0 + x1) / 2, y - (y0 + y1) / 2]) as Corners | undefined;
  return { width: x1 - x0, height: y1 - y0, ...(centred && { corners: centred }) };
}

/** The chip of the target in a box. */
export async function cutChip(raster: Raster, box: Box, corners?: Corners): Promise<Chip> {
  const chip = await readChip(raster, regionAround(box, raster.info.geometry.spacingM));
  return { ...chip, box: boxCueOf(box, corners) };
}

function centreOf({ locate }: Raster, { x, y, width, height }: Region): Pick<Chip, 'centre'> {
  const middle = [x + width / 2, y + height / 2] as const;
  const spacingM = locate && groundSpacingM(locate, ...middle);
  return spacingM ? { centre: { ...locate(...middle), spacingM } } : {};
}

/** Reads a region as a chip. What lies past the image's edges is nodata, so that the target stays in the centre. */
export async function readChip(raster: Raster, region: Region = wholeImage(raster.info)): Promise<Chip> {
  const { geometry, origins, radar } = raster.info;
  const facts = { geometry, origins, radar, ...centreOf(raster, region) };
  const x = Math.max(region.x, 0);
  const y = Math.max(region.y, 0);
  const width = Math.min(region.x + region.width, raster.info.width) - x;
  const height = Math.min(region.y + region.height, raster.info.height) - y;
  if (width <= 0 || height <= 0) throw new UserError('the box lies outside the image');

  const inside = await raster.read({ x, y, width, height });
  if (width === region.width && height === region.height) {
    return { ...inside, values: narrowed(inside.values), ...facts };
  }
  const padded = (samples: Samples): Float32Array => {
    const whole = new Float32Array(region.width * region.height).fill(NaN);
    for (let row = 0; row < height; row++) {
      whole.set(samples.subarray(row * width, (row + 1) * width), (y - region.y + row) * region.width + x - region.x);
    }
    return whole;
  };
  return {
    width: region.width,
    height: region.height,
    values: padded(inside.values),
    imaginary: inside.imaginary && padded(inside.imaginary),
    ...facts,
  };
}
