// Brings a chip to a class's orientation and spacing. Only the order of its values is used, here and from here on,
// so gain, gamma, decibels and any other rising stretch give the same result.
import { count } from 'd3-array';
import type { Chip } from '../imagery/chip.ts';
import type { Size } from '../imagery/pixels.ts';
import type { Warp } from './frame.ts';
import { rescaledAndTransposed, type Image } from './resample.ts';
import { copyMiddle, onAxis, uprightAmplitude, uprightSize } from './upright.ts';
import { scratch } from './scratch.ts';

export const LEVEL_COUNT = 256;
export const NODATA = LEVEL_COUNT;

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

/** Averages over each new pixel's whole breadth, so that shrinking leaves no more speckle than a coarser sensor would. */
function rescaled({ width, height, values }: Levels, step: number): Levels {
  const source: Image = { width, height, values: new Float32Array(values.length) };
  for (let i = 0; i < values.length; i++) source.values[i] = values[i] === NODATA ? NaN : values[i];
  const length = Math.max(Math.min(Math.floor(width / step), SEARCH_SIDE), 1);
  const image = rescaledAndTransposed(source, { step, length, reach: Math.max(step, 1) });
  const levels = new Uint16Array(image.values.length);
  for (let i = 0; i < levels.length; i++) levels[i] = Number.isNaN(image.values[i]) ? NODATA : image.values[i] + 0.5;
  return { ...image, values: levels };
}

/** The result holds only until the next call. */
export function levelsOf(given: Chip, { crossRange, range }: Warp): Levels {
  const chip = onAxis(given);
  const whole = uprightSize(chip);
  const width = Math.min(whole.width, Math.ceil(SEARCH_SIDE * crossRange));
  const height = Math.min(whole.height, Math.ceil(SEARCH_SIDE * range));
  const sameSpacing = crossRange === 1 && range === 1;
  if (sameSpacing && chip.values instanceof Uint8Array && !chip.imaginary) {
    return copyMiddle(chip, chip.values, { width, height, values: levelMemory(width * height) });
  }
  const levels = { width, height, values: quantised(uprightAmplitude(chip, { width, height }).values) };
  return sameSpacing ? levels : rescaled(rescaled(levels, crossRange), range);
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
