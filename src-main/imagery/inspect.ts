import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import { AS_STORED, openRaster, UnreadableImage } from './open.ts';
import type { LonLat, Raster, RasterInfo } from './raster.ts';

interface Point {
  x: number;
  y: number;
}

/** Stored values, and the position of the pixel's centre. A complex pixel's `value` is its magnitude. */
export interface InspectedPixel extends Point, Partial<LonLat> {
  value?: number;
  re?: number;
  im?: number;
  nodata?: true;
}

export interface Inspection extends RasterInfo {
  path: string;
  centre?: LonLat;
  pixels: InspectedPixel[];
}

async function inspectPixel(raster: Raster, { x, y }: Point): Promise<InspectedPixel> {
  const { values, imaginary } = await raster.read({ x, y, width: 1, height: 1 });
  const [re, im] = [values[0], imaginary?.[0]];
  const stored = im === undefined ? { value: re } : { re, im, value: Math.hypot(re, im) };
  return { x, y, ...(Number.isNaN(stored.value) ? { nodata: true } : stored), ...raster.locate?.(x + 0.5, y + 0.5) };
}

async function inspectRaster(path: string, points: Point[], options?: ReadOptions): Promise<Inspection> {
  const raster = await openRaster(path, options);
  try {
    const { width, height } = raster.info;
    const outside = points.find(({ x, y }) => x >= width || y >= height);
    if (outside)
      throw new UnreadableImage(path, `pixel ${outside.x},${outside.y} lies outside its ${width} x ${height}`);
    // Opening may decode nothing, and an image that cannot be decoded should not be reported as sound.
    await inspectPixel(raster, { x: width - 1, y: height - 1 });
    const pixels: InspectedPixel[] = [];
    for (const point of points) pixels.push(await inspectPixel(raster, point));
    return { path, ...raster.info, centre: raster.locate?.(width / 2, height / 2), pixels };
  } finally {
    await raster.close();
  }
}

export async function inspectImage(path: string, points: Point[], options?: ReadOptions): Promise<Inspection> {
  const inspection = await inspectRaster(path, points, options);
  if (points.length === 0 || inspection.origins.scale !== 'estimated') return inspection;
  // A picture that was found to hold a logarithm is read in decibels, which are not its stored values.
  return { ...inspection, pixels: (await inspectRaster(path, points, { ...options, ...AS_STORED })).pixels };
}
