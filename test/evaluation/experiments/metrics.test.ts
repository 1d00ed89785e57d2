import { cross, mean } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { auroc, calibrationError, summarise } from '../../../src-main/evaluation/experiments/metrics.ts';

test('AUROC counts the pairs that are in order, and half of each tie', async () => {
  expect(auroc([3, 2, 10], [2, 4])).toBeCloseTo((1 + 0.5 + 2) / 6);
  const scores = fc.array(fc.integer({ min: -12, max: 12 }), { minLength: 1 });
  await fc.assert(
    fc.property(scores, scores, (positives, negatives) => {
      const pairs = cross(positives, negatives, (positive, negative) => (Math.sign(positive - negative) + 1) / 2);
      expect(auroc(positives, negatives)).toBeCloseTo(mean(pairs), 10);
    }),
  );
  expect(auroc([1], [])).toBeNaN();
});

test('calibration error weighs each bin by its size, and lets no two bins cancel', () => {
  const answers = (confidence, ...rights) => rights.map((right) => ({ confidence, right }));
  // 20 points too sure on four answers, 50 too modest on one, and exact on five.
  const mixed = [
    ...answers(0.95, true, true, true, false),
    ...answers(0.5, true),
    ...answers(0.2, true, false, false, false, false),
  ];
  expect(calibrationError(mixed)).toBeCloseTo((4 * 20 + 50) / 10);
  expect(calibrationError([...answers(1, true), ...answers(0.96, true)])).toBeCloseTo(2);
});

test('the spread is the sample standard deviation, and what was not measured is null', () => {
  expect(summarise([96, 98, 100])).toEqual({ mean: 98, spread: 2 });
  expect(summarise([96])).toEqual({ mean: 96, spread: null });
  expect(summarise([NaN, NaN])).toEqual({ mean: null, spread: null });
});
