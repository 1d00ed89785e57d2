// Samples of one grid on another. NaN is nodata: it is left out of each mean, and is the result where nothing else is near.
import type { Size } from '../imagery/pixels.ts';
import type { Point } from './orientation.ts';

export interface Image<Values extends ArrayLike<number> = Float32Array> extends Size {
  values: Values;
}

/** The place in the source of each place in the result. It must be affine. */
export type Mapping = (x: number, y: number) => Point;

type Writable = Uint16Array | Float32Array | Float64Array;

/** For a mapping of whole pixels onto whole pixels. What lies past the source's edges is left as it is in `into`. */
export function copyMapped(source: Image<Writable | Uint8Array>, mapping: Mapping, into: Image<Writable>): void {
  const { width, height, values } = source;
  const target = into.values;
  const [left, top] = mapping(0, 0);
  const [stepX, stepY] = mapping(1, 0).map((place, axis) => place - (axis === 0 ? left : top));
  const step = stepX + stepY * width;
  const [downX, downY] = mapping(0, 1).map((place, axis) => place - (axis === 0 ? left : top));
  const isInside = (x: number, y: number): boolean => x >= 0 && x < width && y >= 0 && y < height;
  for (let row = 0, x = left, y = top; row < into.height; row++, x += downX, y += downY) {
    let first = 0;
    let end = into.width;
    while (first < end && !isInside(x + first * stepX, y + first * stepY)) first++;
    while (end > first && !isInside(x + (end - 1) * stepX, y + (end - 1) * stepY)) end--;
    let from = y * width + x + first * step;
    if (step === 1) target.set(values.subarray(from, from + end - first), row * into.width + first);
    else
      for (let to = row * into.width + first; to < row * into.width + end; to++, from += step)
        target[to] = values[from];
  }
}

/** A place is rounded to this many parts of a pixel, so that the kernel can be looked up. */
const PHASES = 256;

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** Lanczos interpolation, which keeps the detail that a bilinear one would blur. More lobes keep more. */
export class Lanczos {
  readonly #lobes: number;
  /** [PHASES + 1, 2 · lobes] */
  readonly #weights: Float32Array;

  constructor(lobes: number) {
    this.#lobes = lobes;
    this.#weights = new Float32Array((PHASES + 1) * 2 * lobes).map((_, i) => {
      const distance = (i % (2 * lobes)) - lobes + 1 - Math.floor(i / (2 * lobes)) / PHASES;
      return sinc(distance) * sinc(distance / lobes);
    });
  }

  /** A pixel of the result is nodata where the nearest one of the source is. */
  resample({ width, height, values }: Image<Float32Array | Float64Array>, mapping: Mapping, size: Size): Float32Array {
    const [lobes, weights] = [this.#lobes, this.#weights];
    const result = new Float32Array(size.width * size.height).fill(NaN);
    for (let row = 0; row < size.height; row++) {
      const [[startX, startY], [nextX, nextY]] = [mapping(0, row), mapping(1, row)];
      for (let column = 0; column < size.width; column++) {
        const x = startX + column * (nextX - startX);
        const y = startY + column * (nextY - startY);
        if (x <= -0.5 || y <= -0.5 || x >= width - 0.5 || y >= height - 0.5) continue;
        if (Number.isNaN(values[Math.round(y) * width + Math.round(x)])) continue;
        const left = Math.floor(x) - lobes + 1;
        const top = Math.floor(y) - lobes + 1;
        const acrossAt = 2 * lobes * Math.round((x - Math.floor(x)) * PHASES) - left;
        const downAt = 2 * lobes * Math.round((y - Math.floor(y)) * PHASES) - top;
        const right = Math.min(left + 2 * lobes, width);
        const bottom = Math.min(top + 2 * lobes, height);
        let sum = 0;
        let total = 0;
        for (let j = Math.max(top, 0); j < bottom; j++) {
          for (let i = Math.max(left, 0); i < right; i++) {
            const value = values[j * width + i];
            if (Number.isNaN(value)) continue;
            const weight = weights[downAt + j] * weights[acrossAt + i];
            sum += weight * value;
            total += weight;
          }
        }
        result[row * size.width + column] = sum / total;
      }
    }
    return result;
  }
}

export interface Rescaling {
  /** Pixels of the source to each of the result. */
  step: number;
  /** The result's length. The two share their middle. */
  length: number;
  /** Half the width of the tent that is averaged under. At 1 this is linear interpolation. */
  reach: number;
}

/** Rescales each row, and transposes, so that two calls do both axes. */
export function rescaledAndTransposed({ width, height, values }: Image, { step, length, reach }: Rescaling): Image {
  const result = new Float32Array(length * height);
  for (let x = 0; x < length; x++) {
    const centre = (width - 1) / 2 + (x - (length - 1) / 2) * step;
    const first = Math.max(Math.ceil(centre - reach), 0);
    const last = Math.min(Math.floor(centre + reach), width - 1);
    for (let y = 0; y < height; y++) {
      let sum = 0;
      let total = 0;
      for (let source = first; source <= last; source++) {
        const value = values[y * width + source];
        if (Number.isNaN(value)) continue;
        const weight = reach - Math.abs(source - centre);
        sum += weight * value;
        total += weight;
      }
      result[x * height + y] = sum / total;
    }
  }
  return { width: height, height: length, values: result };
}
