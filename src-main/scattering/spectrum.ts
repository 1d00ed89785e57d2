// Reads the imaging system off a chip: where its spectrum lies along each axis, and how it is weighted.
import { greatest, least, mean, range, sort, sum } from 'd3-array';
import FFT from 'fft.js';
import { TAYLOR_TAPER, type Band } from './band.ts';
import type { Field } from './model.ts';

export type Axis = 'range' | 'cross';

/** The part of a chip from whose spectrum a band is read. */
export type Witness = 'clutter' | 'target';

export interface PlacedBand extends Band {
  /** The middle of the band in the stored image, in cycles per pixel. */
  offset: number;
}

/** The spectrum is taken over this many pixels each way, in the middle of the chip. */
const BINS = 128;

/** A spectrum whose power varies by less than this ratio is flat: the band is full and has no taper. */
const FLAT_RATIO = 2;

/** The share of a chip's lines that is taken for clutter, and the number that is taken for the target. */
const CLUTTER_LINES = 0.7;
const TARGET_LINES = 12;

/** Images are seldom sampled more than six times a resolution cell. */
const MIN_WIDTH = 0.16;

/** Power under this share of the band's is leakage from the transform's own window, and says nothing of the taper. */
const FLOOR_SHARE = 0.005;

const transform = new FFT(BINS);
const cosines = new Float64Array(BINS);
const signal = new Float64Array(BINS);

const hannOf = (length: number): number[] => range(length).map((i) => Math.sin((Math.PI * (i + 0.5)) / length) ** 2);

/** The main lobe of a Hann window's power spectrum, which blurs a band's edges. It sums to 1. */
function leakageOf(length: number): Float64Array {
  const [hann, reach] = [hannOf(length), Math.ceil((2 * BINS) / length) - 1];
  const lobe = Float64Array.from(
    range(-reach, reach + 1),
    (k) => sum(hann, (weight, i) => weight * Math.cos((2 * Math.PI * k * (i + 0.5 - length / 2)) / BINS)) ** 2,
  );
  const total = sum(lobe);
  return lobe.map((power) => power / total);
}

/** The middle of a field as lines along an axis: where each starts, how long they are, and the step between their pixels. */
function linesOf({ rows, columns }: Field, axis: Axis): { starts: number[]; length: number; step: number } {
  const [height, width] = [Math.min(rows, BINS), Math.min(columns, BINS)];
  const corner = ((rows - height) >> 1) * columns + ((columns - width) >> 1);
  return axis === 'range'
    ? { starts: range(corner, corner + width), length: height, step: columns }
    : { starts: range(corner, corner + height * columns, columns), length: width, step: 1 };
}

/** The spectrum of the fainter lines, which cross only clutter, each counting equally; or else that of the brightest. */
function powerSpectrum(field: Field, axis: Axis, of: Witness): Float64Array {
  const { starts, length, step } = linesOf(field, axis);
  const hann = hannOf(length);
  const line = new Float64Array(2 * BINS);
  const load = (start: number): number => {
    let energy = 0;
    for (let i = 0; i < length; i++) {
      line[2 * i] = hann[i] * field.real[start + i * step];
      line[2 * i + 1] = hann[i] * field.imaginary[start + i * step];
      energy += line[2 * i] ** 2 + line[2 * i + 1] ** 2;
    }
    return energy;
  };
  const ordered = sort(
    starts.map((start) => ({ start, energy: load(start) })).filter(({ energy }) => energy > 0),
    ({ energy }) => energy,
  );
  const chosen =
    of === 'clutter' ? ordered.slice(0, Math.ceil(CLUTTER_LINES * ordered.length)) : ordered.slice(-TARGET_LINES);

  const spectrum = new Float64Array(2 * BINS);
  const power = new Float64Array(BINS);
  for (const { start, energy } of chosen) {
    load(start);
    transform.transform(spectrum, line);
    for (let k = 0; k < BINS; k++) power[k] += (spectrum[2 * k] ** 2 + spectrum[2 * k + 1] ** 2) / energy;
  }
  return power;
}

/**
 * Fits level · (1 + taper · cos) to `count` bins from `first`, over a floor of noise. The misfit is in logarithms, where the
 * small step at the band's edge counts as much as its middle.
 */
function fitBand(
  power: Float64Array,
  leakage: Float64Array,
  first: number,
  count: number,
): { misfit: number; taper: number } {
  const at = (k: number): number => power[(first + k) & (BINS - 1)];
  let [noise, level, curve, misfit] = [0, 0, 0, 0];
  const spill = leakage.length >> 1;
  for (let k = count + spill; k < BINS - spill; k++) noise += at(k) / (BINS - count - 2 * spill);
  for (let k = 0; k < count; k++) {
    const amplitude = Math.sqrt(Math.max(at(k) - noise, 0));
    cosines[k] = -Math.cos((2 * Math.PI * (k + 0.5)) / count);
    level += amplitude / count;
    curve += (2 * amplitude * cosines[k]) / count;
  }
  const taper = Math.min(Math.max(curve / level || 0, 0), 1);
  const floor = FLOOR_SHARE * level ** 2;
  for (let k = 0; k < BINS; k++) signal[k] = k < count ? (level * (1 + taper * cosines[k])) ** 2 : 0;
  for (let k = 0; k < BINS; k++) {
    let seen = noise + floor;
    for (let i = 0; i < leakage.length; i++) seen += leakage[i] * signal[(k + i - (leakage.length >> 1)) & (BINS - 1)];
    misfit += Math.log((at(k) + floor) / seen) ** 2;
  }
  return { misfit, taper };
}

/** The band of a complex field. A `statedWidth` from the file is used unless the spectrum plainly says otherwise. */
export function bandOf(field: Field, axis: Axis, of: Witness, statedWidth?: number): PlacedBand {
  const power = powerSpectrum(field, axis, of);
  const smoothed = power.map((_, k) => mean(range(k - 4, k + 5), (near) => power[near & (BINS - 1)])!);
  if (!(Math.max(...smoothed) > FLAT_RATIO * Math.min(...smoothed))) return { width: 1, offset: 0, taper: [] };

  const moment = (wave: (angle: number) => number): number =>
    power.reduce((sum, value, k) => sum + Math.sqrt(value) * wave((2 * Math.PI * k) / BINS), 0);
  const middle = (Math.atan2(moment(Math.sin), moment(Math.cos)) / (2 * Math.PI)) * BINS;

  const leakage = leakageOf(linesOf(field, axis).length);
  let best = { first: 0, count: BINS, misfit: Infinity, taper: 0 };
  const consider = (first: number, count: number): void => {
    if (count > BINS || count < MIN_WIDTH * BINS) return;
    const fit = fitBand(power, leakage, first, count);
    if (fit.misfit < best.misfit) best = { first, count, ...fit };
  };
  for (let count = BINS; count > 0; count -= 4) consider(Math.round(middle - (count - 1) / 2), count);
  // A band's edges are steps, so the misfit has a narrow dip there, which those even strides may pass over.
  const sideOf = (from: number): number => sum(range(from, from + 3), (k) => power[k & (BINS - 1)]);
  const stepAt = (k: number): number => sideOf(k) / sideOf(k - 3);
  const [rise, fall] = [greatest(range(BINS), stepAt) ?? 0, least(range(BINS), stepAt) ?? 0];
  consider(rise, (fall - rise) & (BINS - 1));
  for (let before; before !== best;) {
    const { first, count } = (before = best);
    for (const move of [-3, -1, 1, 3]) {
      consider(first + move, count);
      consider(first + move, count - move);
      consider(first, count + move);
    }
  }

  const { first, count, taper } = best;
  const agrees = statedWidth !== undefined && statedWidth <= 1 && Math.abs(statedWidth * BINS - count) < 0.03 * count;
  const offset = (first + (count - 1) / 2) / BINS;
  return {
    width: agrees ? statedWidth : count / BINS,
    offset: offset - Math.round(offset),
    taper: [taper],
  };
}

/** A band for a magnitude image, whose spectrum is lost: the usual taper, at the width that gives speckle its grain. */
export function bandOfSpeckle(field: Field, axis: Axis): PlacedBand {
  const { starts, length, step } = linesOf(field, axis);
  // Relative differences, so that the few bright pixels count no more than the rest.
  const roughness = (lag: number): number => {
    let sum = 0;
    for (const start of starts) {
      for (let i = lag; i < length; i++) {
        const [a, b] = [field.real[start + i * step], field.real[start + (i - lag) * step]];
        if (a + b > 0) sum += ((a - b) / (a + b)) ** 2;
      }
    }
    return sum / (length - lag);
  };
  // Under this taper, this measure of speckle's correlation is about exp(−1.7 · width²).
  const correlation = Math.max(1 - roughness(1) / roughness(5), 1e-3) || 1e-3;
  const width = Math.min(Math.max(Math.sqrt(-Math.log(correlation) / 1.7), MIN_WIDTH), 1);
  return { width, offset: 0, taper: TAYLOR_TAPER };
}
