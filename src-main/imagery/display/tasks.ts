// The viewer's worker tasks.
import type { Box } from '../../../src-preload/shared/terms.ts';
import { timeAndPlaceOf } from '../geolocation/placement.ts';
import { withRaster, type RasterSource } from '../held-open.ts';
import { amplitudeOf } from '../pixels.ts';
import type { LonLat, RasterInfo, Region } from '../raster.ts';
import { tonesOf, type Tones } from './histogram.ts';
import { refine, sketch } from './overviews.ts';
import { tileOf, type Overviews, type TileAddress } from './tiles.ts';

type On<Input> = Input & { source: RasterSource };

export interface Reading {
  /** As stored, or the magnitude of a complex value. Null is nodata. */
  value: number | null;
  /** Left out where there is no return to take the logarithm of. */
  db?: number;
  phaseDeg?: number;
  position?: LonLat;
}

export const readInfo = (source: RasterSource): Promise<RasterInfo> => withRaster(source, ({ info }) => info);

export const readTimeAndPlace = (source: RasterSource): Promise<ReturnType<typeof timeAndPlaceOf>> =>
  withRaster(source, timeAndPlaceOf);

export const readTones = (source: RasterSource): Promise<Tones> => withRaster(source, tonesOf);

export const sketchOverviews = ({ source, folder }: On<{ folder: string }>): Promise<void> =>
  withRaster(source, (raster) => sketch(raster, folder));

export const refineOverviews = ({ source, folder, region }: On<{ folder: string; region: Region }>): Promise<void> =>
  withRaster(source, (raster) => refine(raster, folder, region));

export const readTile = ({
  source,
  address,
  overviews,
}: On<{ address: TileAddress; overviews?: Overviews }>): Promise<Uint16Array<ArrayBuffer>> =>
  withRaster(source, (raster) => tileOf(raster, address, overviews));

export function readPixel({ source, x, y }: On<{ x: number; y: number }>): Promise<Reading> {
  return withRaster(source, async (raster) => {
    const { width, height, geometry } = raster.info;
    if (x >= width || y >= height) return { value: null };
    const pixel = await raster.read({ x, y, width: 1, height: 1 });
    const [stored, amplitude] = [pixel.values[0], amplitudeOf(pixel, geometry.scale)[0]];
    const position = raster.locate?.(x + 0.5, y + 0.5);
    if (!Number.isFinite(stored + amplitude)) return { value: null, position };
    return {
      value: pixel.imaginary ? amplitude : stored,
      db: amplitude > 0 ? 20 * Math.log10(amplitude) : undefined,
      phaseDeg: pixel.imaginary && (Math.atan2(pixel.imaginary[0], stored) * 180) / Math.PI,
      position,
    };
  });
}

/** Empty where the scene has no positions. */
export const locateCentres = ({ source, boxes }: On<{ boxes: Box[] }>): Promise<LonLat[]> =>
  withRaster(source, ({ locate }) =>
    locate ? boxes.map(([x0, y0, x1, y1]) => locate((x0 + x1) / 2, (y0 + y1) / 2)) : [],
  );
