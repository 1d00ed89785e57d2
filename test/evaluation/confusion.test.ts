import { expect, test } from 'vitest';
import { acceptanceOf, confusionOf } from '../../src-main/evaluation/confusion.ts';
import { shareOf } from '../../src-main/evaluation/share.ts';

const share = (count, total) => shareOf([{ count: total, group: null }], () => count);
const alone = { group: null, standIns: 0, standInsAccepted: 0 };

test.each([
  [81, 263, 0.2553, 0.3662],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i of %i", (count, total, low, high) => {
  expect(share(count, total)).toMatchObject({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test('an interval reaches the ends exactly', () => {
  for (let total = 1; total <= 300; total++) expect([share(0, total).low, share(total, total).high]).toEqual([0, 1]);
});

test('an interval counts groups, not chips', () => {
  const groups = Array.from({ length: 29 }, (_, i) => ({ group: `g${i}`, count: 8, hits: i === 0 ? 8 : 0 }));
  const { low, high } = share(1, 29);
  expect(shareOf(groups, ({ hits }) => hits)).toMatchObject({ count: 8, total: 232, groups: 29, low, high });
  // One large group beside a few lone chips is little more than one trial.
  const uneven = shareOf(
    [
      { group: 'g', count: 96 },
      { group: null, count: 4 },
    ],
    ({ count }) => count,
  );
  expect(uneven.low).toBeLessThan(share(2, 2).low);
});

test('stand-ins count as unknowns only while there are few real ones', () => {
  const standIns = { ...alone, truth: 1, best: 1, count: 50, rejected: 0, standIns: 30, standInsAccepted: 3 };
  const real = (count) => ({ ...alone, truth: 2, best: 1, count, rejected: count - 1 });
  const acceptance = (count) => acceptanceOf([standIns, real(count)], new Set([1]));
  expect(acceptance(5)).toMatchObject({ standIns: 30, unknownsAccepted: { count: 4, total: 35 } });
  expect(acceptance(40)).toMatchObject({ standIns: 0, unknownsAccepted: { count: 1, total: 40 } });
});

test('a matrix worked by hand, with an unlearned class and an unmeasured one', () => {
  const tallies = [
    { truth: 10, best: 10, count: 8, rejected: 1 },
    { truth: 10, best: 20, count: 2, rejected: 0 },
    { truth: 30, best: 10, count: 5, rejected: 4 },
  ].map((tally) => ({ ...alone, ...tally }));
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
    namedWrongly: { value: 0.2 },
    unknownsRejected: { value: 0.8 },
  });
});
