// The detector works on cells: amplitude with its speckle averaged down.
import type { Scale } from '../../../src-preload/shared/terms.ts';
import { amplitudeOf, type Pixels, type Samples } from '../../imagery/pixels.ts';

/** Pixels along the side of a cell. Boxes are as fine as this, and all later work is a quarter of what it would be. */
export const CELL_PX = 2;

/** Values row by row. NaN is nodata. */
export interface Grid {
  width: number;
  height: number;
  values: Float32Array;
}

/** The mean amplitude of each cell, smoothed with the weights 1 2 1 along both axes. An odd last row or column is left out. */
export function cellsOf(pixels: Pixels, scale: Scale = 'amplitude'): Grid {
  const amplitude = scale === 'amplitude' && !pixels.imaginary ? pixels.values : amplitudeOf(pixels, scale);
  const stride = pixels.width;
  const width = Math.floor(pixels.width / CELL_PX);
  const height = Math.floor(pixels.height / CELL_PX);
  const values = new Float32Array(width * height);

  const sumRow = (y: number, sums: Float32Array): Float32Array => {
    for (let x = 0, i = CELL_PX * Math.min(y, height - 1) * stride; x < width; x++, i += CELL_PX) {
      const sum = amplitude[i] + amplitude[i + 1] + amplitude[i + stride] + amplitude[i + stride + 1];
      sums[x] = Number.isNaN(sum) ? sumDespiteNodata(amplitude, i, stride) : sum;
    }
    return sums;
  };
  let [above, row, below] = [0, 0, 1].map((y) => sumRow(y, new Float32Array(width)));
  for (let y = 0; y < height; y++) {
    smoothRow(above, row, below, values.subarray(y * width, (y + 1) * width));
    [above, row, below] = [row, below, sumRow(y + 2, above)];
  }
  return { width, height, values };
}

/** In decibels every pixel with no return is nodata, and each would blank the nine cells about it. */
function sumDespiteNodata(amplitude: Samples, corner: number, stride: number): number {
  let [sum, count] = [0, 0];
  for (let k = 0; k < CELL_PX ** 2; k++) {
    const value = amplitude[corner + (k % CELL_PX) + Math.floor(k / CELL_PX) * stride];
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return (sum * CELL_PX ** 2) / count;
}

function smoothRow(above: Float32Array, row: Float32Array, below: Float32Array, smooth: Float32Array): void {
  const last = smooth.length - 1;
  let centre = above[0] + 2 * row[0] + below[0];
  let left = centre;
  for (let x = 0; x <= last; x++) {
    const right = x < last ? above[x + 1] + 2 * row[x + 1] + below[x + 1] : centre;
    smooth[x] = (left + 2 * centre + right) / (16 * CELL_PX ** 2);
    left = centre;
    centre = right;
  }
}
