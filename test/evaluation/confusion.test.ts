import { expect, test } from 'vitest';
import { confusionOf, share } from '../../src-main/evaluation/confusion.ts';

test.each([
  [81, 263, 0.2553, 0.3662],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i of %i", (count, total, low, high) => {
  expect(share(count, total)).toMatchObject({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test('a matrix worked by hand, with an unlearned class and an unmeasured one', () => {
  const tallies = [
    { truth: 10, best: 10, count: 8, rejected: 1 },
    { truth: 10, best: 20, count: 2, rejected: 0 },
    { truth: 30, best: 10, count: 5, rejected: 4 },
  ];
  expect(confusionOf(tallies, [10, 20, 30], new Set([10, 20]))).toMatchObject({
    counts: [
      [7, 2, 0, 1],
      [0, 0, 0, 0],
      [1, 0, 0, 4],
    ],
    recall: [{ value: 0.7 }, null, { value: 0 }],
    precision: [{ value: 7 / 8 }, { value: 0 }, null],
    accuracy: { value: 0.8 },
    namedRightly: { value: 0.7 },
    unknownsRejected: { value: 0.8 },
  });
});
