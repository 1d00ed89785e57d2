import { amplitudeOf } from '../pixels.ts';
import type { Raster, Region } from '../raster.ts';

/** Linear amplitudes, row by row. NaN is nodata. */
export interface Amplitudes {
  width: number;
  height: number;
  values: Float32Array;
}

export async function readAmplitudes(raster: Raster, region: Region, step?: number): Promise<Amplitudes> {
  const pixels = await raster.read(region, step);
  return { width: pixels.width, height: pixels.height, values: amplitudeOf(pixels, raster.info.geometry.scale) };
}

/**
 * One pixel for each `factor` × `factor`, with their mean power, in which a small bright target survives as it would
 * not in a mean of amplitudes or a subsample. Nodata is left out of the mean.
 */
export function reduced(image: Amplitudes, factor: number): Amplitudes {
  if (factor === 1) return image;
  const { width: fullWidth, height: fullHeight, values: full } = image;
  const [width, height] = [Math.ceil(fullWidth / factor), Math.ceil(fullHeight / factor)];
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const end = Math.min((y + 1) * factor, fullHeight) * fullWidth;
    for (let x = 0; x < width; x++) {
      const run = Math.min(factor, fullWidth - x * factor);
      let power = 0;
      let count = 0;
      for (let start = (y * fullWidth + x) * factor; start < end; start += fullWidth) {
        for (let i = start; i < start + run; i++) {
          const square = full[i] * full[i];
          if (square < Infinity) {
            power += square;
            count++;
          }
        }
      }
      values[y * width + x] = Math.sqrt(power / count);
    }
  }
  return { width, height, values };
}
