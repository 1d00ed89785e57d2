// Brings a chip to a class's orientation and spacing. Only the order of its values is used, here and from here on,
// so gain, gamma, decibels and any other rising stretch give the same result.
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

/** The share of the pixels that lie below each level but the first. */
const EDGE_SHARES = Array.from(
  { length: LEVEL_COUNT - 1 },
  (_, level) => 1 - Math.exp(-((((level + 1) / LEVEL_COUNT) * TOP_AMPLITUDE) ** 2)),
);

/** Positive floats sort as their bits do. Without the last 16, they fall into 128 bins to the octave. */
const binOf = (bits: number): number => Math.max(bits, 0) >> 16;

const [levelMemory, sampleMemory, binMemory] = [scratch(Uint16Array), scratch(Float32Array), scratch(Uint16Array)];

/** The amplitudes that part the levels, and then infinity. */
function edgesOf(samples: Float32Array): Float32Array {
  let validCount = 0;
  for (let i = 0; i < samples.length; i++) validCount += +!Number.isNaN(samples[i]);
  const step = Math.max(validCount / SORTED_PIXELS, 1);
  const taken = sampleMemory(Math.floor(samples.length / step));
  let count = 0;
  for (let i = 0; i < taken.length; i++) {
    const value = samples[Math.floor(i * step)];
    if (!Number.isNaN(value)) taken[count++] = value;
  }
  const sorted = taken.subarray(0, count).sort();
  const edges = new Float32Array(LEVEL_COUNT).fill(Infinity);
  if (count > 0) EDGE_SHARES.forEach((share, level) => (edges[level] = sorted[Math.floor(share * count)]));
  return edges;
}

/** A pixel's level is the number of edges below it. A table gives those in lower bins, which leaves few to count. */
function quantised(samples: Float32Array): Uint16Array {
  const edges = edgesOf(samples);
  const edgeBins = new Int32Array(edges.buffer).map(binOf);
  const [first, last] = [edgeBins[0], edgeBins[LEVEL_COUNT - 2] + 1];
  const edgesBelow = binMemory(last + 1).fill(0, first, first + 1);
  for (let level = 1; level < LEVEL_COUNT; level++)
    edgesBelow.fill(level, edgeBins[level - 1] + 1, edgeBins[level] + 1);

  const bits = new Int32Array(samples.buffer, samples.byteOffset, samples.length);
  const levels = new Uint16Array(samples.length);
  for (let i = 0; i < samples.length; i++) {
    const value = samples[i];
    let level = edgesBelow[Math.min(Math.max(binOf(bits[i]), first), last)];
    // The first step takes no branch, since noise defeats the processor's prediction of them.
    level += +(edges[level] < value);
    while (edges[level] < value) level++;
    levels[i] = Number.isNaN(value) ? NODATA : level;
  }
  return levels;
}

/** Averages over each new pixel's whole breadth, so that shrinking leaves no more speckle than a coarser sensor would. */
function rescaled({ width, height, values }: Levels, step: number): Levels {
  const source: Image = { width, height, values: sampleMemory(values.length) };
  for (let i = 0; i < values.length; i++) source.values[i] = values[i] === NODATA ? NaN : values[i];
  const length = Math.max(Math.min(Math.floor(width / step), SEARCH_SIDE), 1);
  const image = rescaledAndTransposed(source, { step, length, reach: Math.max(step, 1) });
  const levels = new Uint16Array(image.values.length);
  for (let i = 0; i < levels.length; i++) levels[i] = Number.isNaN(image.values[i]) ? NODATA : image.values[i] + 0.5;
  return { ...image, values: levels };
}

/** A doubtful chip is looked at in several ways, so levels are kept, by chip and warp. All go when there are so many. */
const MAX_KEPT = 1024;
let [kept, keptCount] = [new WeakMap<Chip, Map<string, Levels>>(), 0];

function keptLevels(chip: Chip, warp: string, workOut: () => Levels): Levels {
  if (!kept.get(chip)?.has(warp)) {
    if (++keptCount > MAX_KEPT) [kept, keptCount] = [new WeakMap(), 0];
    kept.set(chip, (kept.get(chip) ?? new Map<string, Levels>()).set(warp, workOut()));
  }
  return kept.get(chip)!.get(warp)!;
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
  const levels = keptLevels(chip, `${crossRange} ${range}`, () => {
    const upright = { width, height, values: quantised(uprightAmplitude(chip, { width, height }).values) };
    return sameSpacing ? upright : rescaled(rescaled(upright, crossRange), range);
  });
  const values = levelMemory(levels.values.length);
  values.set(levels.values);
  return { ...levels, values };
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
