import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import { openRaster, UnreadableImage } from './open.ts';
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

export async function inspectImage(path: string, points: Point[], options?: ReadOptions): Promise<Inspection> {
  const raster = await openRaster(path, options);
  try {
    const { width, height } = raster.info;
    const outside = points.find(({ x, y }) => x >= width || y >= height);
    if (outside)
      throw new UnreadableImage(path, `pixel ${outside.x},${outside.y} lies outside its ${width} x ${height}`);
    // Opening decodes nothing, and an image that cannot be decoded should not be reported as sound.
    await inspectPixel(raster, { x: width - 1, y: height - 1 });
    const pixels: InspectedPixel[] = [];
    for (const point of points) pixels.push(await inspectPixel(raster, point));
    return { path, ...raster.info, centre: raster.locate?.(width / 2, height / 2), pixels };
  } finally {
    await raster.close();
  }
}
