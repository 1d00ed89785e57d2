// Brings a chip to a class's orientation and spacing. Only the order of its values is used, here and from here on,
// so gain, gamma, decibels and any other rising stretch give the same result.
import { count } from 'd3-array';
import { nearestAxis } from '../../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { amplitudeOf, type Samples } from '../../imagery/pixels.ts';
import type { Warp } from '../frame.ts';
import { scratch } from './scratch.ts';

export const LEVEL_COUNT = 256;
export const NODATA = LEVEL_COUNT;

interface Size {
  width: number;
  height: number;
}

/** Row by row with the radar at the bottom: levels that rise with brightness, or NODATA. */
export interface Levels extends Size {
  values: Uint16Array;
}

/** The middle of a chip that is looked at: a field, and room for its target to lie 24 pixels off centre. */
const SEARCH_SIDE = 144;

/** Enough pixels to place the levels, and few enough to sort quickly. */
const SORTED_PIXELS = 4096;

/** Levels are even steps of Rayleigh amplitude up to this, which the brightest of the sorted pixels reaches. */
const TOP_AMPLITUDE = Math.sqrt(Math.log(SORTED_PIXELS));

const levelMemory = scratch(Uint16Array);

/** Where in a chip's samples the top left pixel lies once the radar is at the bottom, and the steps from there. */
function orientationOf({ width, height, geometry }: Chip): Record<'origin' | 'right' | 'down', number> {
  switch (nearestAxis(geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection)) {
    case 'up':
      return { origin: 0, right: 1, down: width };
    case 'down':
      return { origin: width * height - 1, right: -1, down: -width };
    case 'right':
      return { origin: width - 1, right: width, down: -1 };
    case 'left':
      return { origin: (height - 1) * width, right: -width, down: 1 };
  }
}

/** Copies the oriented middle of `samples`, `width` by `height`, into `into`. */
function middleOf<Into extends Samples>(chip: Chip, samples: Samples, { width, height }: Size, into: Into): Into {
  const { origin, right, down } = orientationOf(chip);
  const [across, along] = orientedSize(chip);
  const corner = origin + ((across - width) >> 1) * right + ((along - height) >> 1) * down;
  for (let y = 0, start = corner; y < height; y++, start += down) {
    if (right === 1) into.set(samples.subarray(start, start + width), y * width);
    else for (let x = 0; x < width; x++) into[y * width + x] = samples[start + x * right];
  }
  return into;
}

function orientedSize({ width, height, geometry: { rangeDirection } }: Chip): [number, number] {
  return rangeDirection === 'left' || rangeDirection === 'right' ? [height, width] : [width, height];
}

function quantised(samples: Float32Array): Uint16Array {
  const isValid = (value: number): boolean => !Number.isNaN(value);
  const step = Math.max(count(samples) / SORTED_PIXELS, 1);
  const sorted = new Float32Array(samples.length / step)
    .map((_, index) => samples[Math.floor(index * step)])
    .filter(isValid)
    .sort();
  const edges = new Float32Array(LEVEL_COUNT - 1).map((_, level) => {
    const share = 1 - Math.exp(-((((level + 1) / LEVEL_COUNT) * TOP_AMPLITUDE) ** 2));
    return sorted[Math.floor(share * sorted.length)];
  });
  const levels = levelMemory(samples.length);
  for (let i = 0; i < samples.length; i++) {
    // A binary search without branches: noise defeats the processor's prediction of them.
    let level = 0;
    for (let half = LEVEL_COUNT >> 1; half > 0; half >>= 1) level += half * +(edges[level + half - 1] < samples[i]);
    levels[i] = isValid(samples[i]) ? level : NODATA;
  }
  return levels;
}

/** Resamples each row with a tent `step` pixels wide or more, and transposes, so that two calls do both axes. */
function resampledAndTransposed({ width, height, values }: Levels, step: number): Levels {
  const length = Math.max(Math.min(Math.floor(width / step), SEARCH_SIDE), 1);
  const reach = Math.max(step, 1);
  const result = new Uint16Array(length * height);
  for (let x = 0; x < length; x++) {
    const centre = (width - 1) / 2 + (x - (length - 1) / 2) * step;
    const first = Math.max(Math.ceil(centre - reach), 0);
    const last = Math.min(Math.floor(centre + reach), width - 1);
    for (let y = 0; y < height; y++) {
      let sum = 0;
      let total = 0;
      for (let source = first; source <= last; source++) {
        const level = values[y * width + source];
        const weight = level === NODATA ? 0 : reach - Math.abs(source - centre);
        sum += weight * level;
        total += weight;
      }
      result[x * height + y] = total > 0 ? sum / total + 0.5 : NODATA;
    }
  }
  return { width: height, height: length, values: result };
}

/** The result holds only until the next call. */
export function levelsOf(chip: Chip, { crossRange, range }: Warp): Levels {
  const [across, along] = orientedSize(chip);
  const width = Math.min(across, Math.ceil(SEARCH_SIDE * crossRange));
  const height = Math.min(along, Math.ceil(SEARCH_SIDE * range));
  const size = { width, height };
  const sameSpacing = crossRange === 1 && range === 1;
  if (sameSpacing && chip.values instanceof Uint8Array && !chip.imaginary) {
    return { ...size, values: middleOf(chip, chip.values, size, levelMemory(width * height)) };
  }

  const floats = (samples: Samples): Float32Array => middleOf(chip, samples, size, new Float32Array(width * height));
  const middle = { ...size, values: floats(chip.values), imaginary: chip.imaginary && floats(chip.imaginary) };
  const levels = { ...size, values: quantised(amplitudeOf(middle)) };
  return sameSpacing ? levels : resampledAndTransposed(resampledAndTransposed(levels, crossRange), range);
}

/** How many pixels of each level the square of side 2 · `reach` about a pixel holds. */
export function histogramOf({ width, height, values }: Levels, x: number, y: number, reach: number): Uint32Array {
  const counts = new Uint32Array(LEVEL_COUNT + 1);
  const left = Math.max(x - reach, 0);
  const right = Math.min(x + reach, width);
  for (let row = Math.max(y - reach, 0); row < Math.min(y + reach, height); row++) {
    for (let i = row * width + left, end = row * width + right; i < end; i++) counts[values[i]]++;
  }
  return counts.subarray(0, LEVEL_COUNT);
}

/** A function of rank, from 0 to 1, prepared so that it can be averaged over the ranks that tied pixels share. */
export class RankCurve {
  static readonly #STEPS = 4096;
  readonly #integral = new Float64Array(RankCurve.#STEPS + 1);

  constructor(curve: (rank: number) => number) {
    for (let i = 0; i < RankCurve.#STEPS; i++) {
      this.#integral[i + 1] = this.#integral[i] + curve((i + 0.5) / RankCurve.#STEPS);
    }
  }

  /** The curve's value for each level of an image with this histogram, and 0 for NODATA. */
  table(counts: Uint32Array): Float32Array {
    const steps = RankCurve.#STEPS;
    let total = 0;
    for (let level = 0; level < LEVEL_COUNT; level++) total += counts[level];
    const stepsPerPixel = steps / Math.max(total, 1);
    const table = new Float32Array(LEVEL_COUNT + 1);
    for (let level = 0, below = 0; level < LEVEL_COUNT; below += counts[level++]) {
      const from = Math.min(Math.floor(below * stepsPerPixel), steps - 1);
      const to = Math.max(Math.floor((below + counts[level]) * stepsPerPixel), from + 1);
      table[level] = (this.#integral[to] - this.#integral[from]) / (to - from);
    }
    return table;
  }
}
