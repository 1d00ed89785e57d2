// Measurements that both the tests and the benchmark make.
import { greatest, median, range } from 'd3-array';
import { randomLcg, randomUniform } from 'd3-random';
import type { Chip } from '../../src-main/imagery/chip.ts';
import { amplitudeOf } from '../../src-main/imagery/pixels.ts';
import { extractScatterers } from '../../src-main/scattering/extract.ts';
import { exactChip, X_BAND, type TrueCentre } from './exact.ts';

export const VEHICLE_FILES = ['BMP2_HB03787.000', 'BTR70_HB03787.004', 'T72_HB03787.015'];

/** A centre counts as found within one resolution cell, 0.3 m. */
const MATCH_PX = 1.5;

/**
 * Seven points and three lines of 0.6 to 2.5 m, in a patch 6 m square and at least a resolution cell apart. Each peaks
 * within 3 dB of 20 dB above the speckle's mean power, which is 1.
 */
export function randomTarget(seed: number): TrueCentre[] {
  const uniform = randomUniform.source(randomLcg(seed));
  const centres: TrueCentre[] = [];
  while (centres.length < 10) {
    const lengthM = centres.length < 3 ? uniform(0.6, 2.5)() : 0;
    const [x, y] = [uniform(49, 79)(), uniform(49, 79)()];
    const gap = (other) => Math.max(Math.abs(other.x - x) - (other.lengthM + lengthM) / 2 / X_BAND.spacingM, 0);
    if (centres.some((other) => Math.hypot(gap(other), other.y - y) < MATCH_PX)) continue;
    const spread = Math.max(lengthM / X_BAND.spacingM / 2, 1);
    const amplitude = 10 ** (uniform(17, 23)() / 20) * spread;
    const attribute = lengthM ? { orientation: uniform(-0.012, 0.012)() } : { gammaS: uniform(-3e-10, 3e-10)() };
    centres.push({ x, y, lengthM, amplitude, phase: uniform(2 * Math.PI)(), ...attribute });
  }
  return centres;
}

export function simulatedTrial(seed: number) {
  const truth = randomTarget(seed);
  return { truth, chip: exactChip(truth, { clutterPower: 1, seed }) };
}

/** Pairs each wanted centre with a found one of its own, closest pairs first. */
export function matched<A extends { x: number; y: number }, B extends { x: number; y: number }>(
  wanted: A[],
  found: B[],
) {
  const pairs = wanted.flatMap((a) => found.map((b) => ({ a, b, apart: Math.hypot(a.x - b.x, a.y - b.y) })));
  const kept: typeof pairs = [];
  for (const pair of pairs.filter(({ apart }) => apart <= MATCH_PX).sort((p, q) => p.apart - q.apart)) {
    if (!kept.some(({ a, b }) => a === pair.a || b === pair.b)) kept.push(pair);
  }
  return kept;
}

export function recovery(trials: ReturnType<typeof simulatedTrial>[], count?: number) {
  const results = trials.map(({ chip }) => extractScatterers(chip, count).centres);
  const pairs = trials.flatMap(({ truth }, i) => matched(truth, results[i]));
  const lines = pairs.filter(({ a }) => a.lengthM);
  return {
    found: pairs.length / (10 * trials.length),
    sparePerChip: (results.flat().length - pairs.length) / trials.length,
    positionErrorM: median(pairs, ({ apart }) => apart * X_BAND.spacingM)!,
    lengthErrorM: median(lines, ({ a, b }) => Math.abs(a.lengthM! - b.lengthM))!,
    kindRight: pairs.filter(({ a, b }) => a.lengthM! > 0 === b.lengthM > 0).length / pairs.length,
  };
}

/** The share of the ten strongest of 30 complex centres that are among 30 bright points from the magnitude alone. */
export function foundFromMagnitude(chip: Chip) {
  const strongest = extractScatterers(chip, 30).centres.slice(0, 10);
  const points = extractScatterers({ ...chip, values: amplitudeOf(chip), imaginary: undefined }, 30).centres;
  return matched(strongest, points).length / strongest.length;
}

/** How many places lie off the vehicle: where the 7 × 7 pixels around, less the middle 3 × 3, are under twice the chip's median power. */
export function onGround(chip: Chip, places: { x: number; y: number }[]) {
  const power = amplitudeOf(chip).map((amplitude) => amplitude ** 2);
  const ground = median(power)! / Math.LN2;
  return places.filter(({ x, y }) => {
    const ring = range(49).filter((i) => Math.max(Math.abs((i % 7) - 3), Math.abs(Math.floor(i / 7) - 3)) > 1);
    const around = ring.map(
      (i) => power[(Math.round(y) + Math.floor(i / 7) - 3) * chip.width + Math.round(x) + (i % 7) - 3],
    );
    return !(around.reduce((a, b) => a + b) / around.length > 2 * ground);
  }).length;
}

/** The baseline: takes the point response, at the brightest pixel's value, away from that pixel, again and again. */
export function onGridClean(chip: Chip, count: number) {
  const { width, height } = chip;
  const response = exactChip([{ x: 64, y: 64, amplitude: 1, phase: 0 }]).values;
  const [re, im] = [Float64Array.from(chip.values), Float64Array.from(chip.imaginary!)];
  const pixels = range(width * height);
  const middle = pixels.filter(
    (i) => Math.max(Math.abs((i % width) + 0.5 - width / 2), Math.abs(Math.floor(i / width) + 0.5 - height / 2)) < 32,
  );
  const energy = () => middle.reduce((sum, i) => sum + re[i] ** 2 + im[i] ** 2, 0);
  const before = energy();
  const centres = range(count).map(() => {
    const peak = greatest(pixels, (i) => re[i] ** 2 + im[i] ** 2)!;
    const [x, y, peakRe, peakIm] = [peak % width, Math.floor(peak / width), re[peak], im[peak]];
    for (const i of pixels) {
      const weight = response[((Math.floor(i / width) - y + 64) & 127) * 128 + (((i % width) - x + 64) & 127)];
      re[i] -= peakRe * weight;
      im[i] -= peakIm * weight;
    }
    return { x, y };
  });
  return { centres, explained: 1 - energy() / before };
}
