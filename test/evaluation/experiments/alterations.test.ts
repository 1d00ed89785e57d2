import { deviation, max, mean, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import {
  bareGround,
  offCentre,
  onOtherGround,
  overexposed,
  speckler,
} from '../../../src-main/evaluation/experiments/alterations.ts';

const chipOf = (side, valueAt, geometry = {}) => ({
  width: side,
  height: side,
  values: Float32Array.from(range(side * side), (i) => valueAt(i % side, Math.floor(i / side))),
  geometry,
});

/** A bright block with a shadow above it, on the given ground. */
const vehicle = (groundAt) =>
  chipOf(64, (x, y) => (x < 24 || x >= 40 || y < 16 || y >= 40 ? groundAt(x, y) : y < 28 ? 1 : 200));

test('an off-centre cut reaches every offset within its reach, and no other', () => {
  const random = randomLcg(1);
  const chip = chipOf(12, (x, y) => 100 * y + x);
  const corners = new Set(range(300).map(() => offCentre(chip, 4, 1, random).values[0]));
  expect([...corners].sort()).toEqual([303, 304, 305, 403, 404, 405, 503, 504, 505]);
  expect([
    ...offCentre(
      chipOf(1, () => 7),
      3,
      0,
      random,
    ).values,
  ]).toEqual([NaN, NaN, NaN, NaN, 7, NaN, NaN, NaN, NaN]);
});

test('bare ground holds neither target nor shadow', () => {
  const { values } = bareGround(
    vehicle((x) => 20 + (x % 2)),
    randomLcg(1),
    90,
    70,
  );
  expect(values).toHaveLength(90 * 70);
  expect(new Set(values)).toEqual(new Set([20, 21]));
});

test('swapping the ground keeps target and shadow, and brings the donor to the same brightness', () => {
  const chip = vehicle(() => 20);
  const { values } = onOtherGround(
    chip,
    vehicle((x) => (x % 4 === 0 ? 60 : 40)),
    randomLcg(1),
  );
  const kept = range(values.length).filter((i) => chip.values[i] !== 20);
  expect(kept.map((i) => values[i])).toEqual(kept.map((i) => chip.values[i]));
  expect(new Set(values.subarray(48 * 64))).toEqual(new Set([20, 30]));
});

test('speckle keeps the mean power and has a variance of 1 / looks', () => {
  const { values, geometry } = speckler(4, randomLcg(1))(chipOf(200, () => 9, { scale: 'power' }));
  const powers = values.map((amplitude) => amplitude ** 2 / 9);
  expect(geometry.scale).toBe('amplitude');
  expect(mean(powers)).toBeCloseTo(1, 1);
  expect(deviation(powers)).toBeCloseTo(0.5, 1);
});

test('overexposure clips, and leaves the original alone', () => {
  const chip = chipOf(2, (x, y) => 1 + x + 2 * y);
  expect([...overexposed(chip, 2).values]).toEqual([2, 4, 4, 4]);
  expect(max(chip.values.subarray(0, 3))).toBe(3);
});
