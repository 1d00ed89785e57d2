import { expect, test } from 'vitest';
import { measuredOnOf, traitsOf, unfamiliarity } from '../../src-main/evaluation/familiarity.ts';
import { generatedChips } from '../support/generated-chips.ts';

const measuredOn = measuredOnOf(generatedChips(0, 30).map(traitsOf), 0.05);
const others = generatedChips(3, 20, { seed: 5, side: 90 });
const adviceOn = (valueAt, geometry = {}, answers?) =>
  unfamiliarity(
    measuredOn,
    others.map((chip) =>
      traitsOf({ ...chip, geometry, values: Float32Array.from(chip.values, (_, i) => valueAt(chip.values, i)) }),
    ),
    answers,
  ).join();

test('another target, chip size, gain or stated scale is the same kind of imagery', () => {
  expect(adviceOn((values, i) => 300 * values[i])).toBe('');
  expect(adviceOn((values, i) => values[i] ** 2, { scale: 'power' })).toBe('');
});

test('smoothing and remapping are named', () => {
  expect(adviceOn((values, i) => values[i - (i % 2)])).toMatch(/speckle is coarser/);
  expect(adviceOn((values, i) => Math.sqrt(values[i]))).toMatch(/ground is smoother/);
  expect(adviceOn((values, i) => values[i] ** 2)).toMatch(/ground is harsher/);
});

test('many unknowns are remarked on, but not a few', () => {
  const same = (values, i) => values[i];
  expect(adviceOn(same, {}, { unknown: 80, total: 100 })).toMatch(/80% of these chips unknown, against 5%/);
  expect(adviceOn(same, {}, { unknown: 25, total: 100 }) + adviceOn(same, {}, { unknown: 1, total: 1 })).toBe('');
});

test('a blank or tiny chip has no traits', () => {
  const plain = (side, value) =>
    traitsOf({ width: side, height: side, values: new Float32Array(side * side).fill(value), geometry: {} });
  expect([plain(64, 0), plain(64, NaN), plain(2, 5)]).toEqual([undefined, undefined, undefined]);
});
