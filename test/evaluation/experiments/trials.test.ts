import { range } from 'd3-array';
import { expect, test, vi } from 'vitest';
import { customProtocol } from '../../../src-main/evaluation/experiments/custom.ts';
import { Laboratory } from '../../../src-main/evaluation/experiments/laboratory.ts';
import { protocols } from '../../../src-main/evaluation/experiments/protocols.ts';

// A chip is one number, a class is learned as its first chip, and the nearest class wins: known if nearer than 3.
function laboratory() {
  const learn = vi.fn(({ chips }) => ({ centre: chips[0].values[0] }));
  const scorer = ({ classes }) => ({
    predict: (chips) =>
      chips.map(({ values }) => {
        const distances = classes.map(({ learned }) => Math.abs(values[0] - learned.data.centre));
        const nearest = Math.min(...distances);
        return { best: distances.indexOf(nearest), known: 3 - nearest, probabilities: distances.map(() => 1) };
      }),
    dispose() {},
  });
  return { learn, lab: new Laboratory({ learn, scorer }, { revision: 1, settings: {}, seed: 1 }) };
}

const chip = (value) => ({ width: 1, height: 1, values: Float32Array.of(value), geometry: {} });
const target = (centre, ...tests) => ({
  name: `at ${centre}`,
  train: range(30).map(() => chip(centre)),
  test: tests.map(chip),
});
const ten = range(0, 100, 10).map((centre) => target(centre, centre));

test('steps, their mean and both forgetting figures agree with a count by hand', async () => {
  // The base's chip at 14 is lost to the third class. The fourth class's chip at 24 is never right.
  const classes = [target(0, 0, 1), target(10, 10, 14), target(16, 16), target(40, 24, 40, 41)];
  const { steps, figures } = await protocols.A.run(laboratory().lab, classes);
  expect(steps).toEqual([
    ['at 0, at 10', 100],
    ['at 16', 80],
    ['at 40', 75],
  ]);
  expect(Object.fromEntries(figures)).toEqual({
    mean: 85,
    last: 75,
    'forgetting, first minus last': 25,
    'forgetting, on the base classes': 25,
    'base classes, last': 75,
    'added classes, last': 75,
  });

  classes[3] = target(40, 24, 25, 26);
  expect(Object.fromEntries((await protocols.A.run(laboratory().lab, classes)).figures)).toMatchObject({
    'forgetting, first minus last': 50,
    'forgetting, on the base classes': 25,
  });
});

test.each([
  ['A', [ten], [4, 1, 1, 1, 1, 1, 1]],
  ['B', [ten], [4, 2, 2, 2]],
  ['mpfr-C', [ten], [4, 3, 3]],
  ['D', [ten.slice(0, 6)], [4, 1, 1]],
  ['E', [ten, range(100, 160, 10).map((centre) => target(centre, centre))], [10, 3, 2, 1]],
])('protocol %s adds classes in the published steps', async (name, inputs, sizes) => {
  const { steps } = await protocols[name].run(laboratory().lab, ...inputs);
  expect(steps.map(([added]) => added.split(', ').length)).toEqual(sizes);
});

test('each class is learned once, whatever the protocols', async () => {
  const { lab, learn } = laboratory();
  for (const name of ['A', 'B', 'mpfr-C', 'open-set', 'one-known', 'class-count']) await protocols[name].run(lab, ten);
  expect(learn).toHaveBeenCalledTimes(10);
});

test('few-shot keeps the base whole, and draws the added classes five times', async () => {
  const { lab, learn } = laboratory();
  await protocols['few-shot-5'].run(lab, ten);
  const lessons = learn.mock.calls.map(([{ chips }]) => chips);
  expect(lessons.map((chips) => chips.length).sort()).toEqual([...range(4).fill(30), ...range(30).fill(5)]);
  const draws = lessons
    .filter((chips) => chips[0].values[0] === 90)
    .map((chips) => chips.map((one) => ten[9].train.indexOf(one)).join());
  expect(new Set(draws).size).toBe(5);
});

test('the open set learns classes 2k to 2k + 5', async () => {
  // Class 0's chip looks like class 9. Class 0 is learned for k = 0, 3 and 4; class 9 for k = 2, 3 and 4.
  const figures = Object.fromEntries(
    (await protocols['open-set'].run(laboratory().lab, [target(0, 89), ...ten.slice(1)])).figures,
  );
  expect(figures['knowns named rightly']).toBeCloseTo((100 * 27) / 30);
  expect(figures['knowns called unknown']).toBeCloseTo(100 / 30);
  expect(figures['unknowns rejected']).toBeCloseTo((100 * 19) / 20);
  // For k = 0 it lies 39 from a learned class, and so below the unknown classes at 60, 70 and 80.
  expect(figures.AUROC).toBeCloseTo((21 / 24 + 4) / 5);
});

test('a user’s protocol follows their order, steps, shots and held-out classes', async () => {
  const { lab, learn } = laboratory();
  // The chip at 14 is nearer to the class at 16, that at 45 is too far to name, and one of four unknowns passes for a known.
  const classes = [target(0, 0), target(10, 10, 14), target(16, 16), target(40, 45), target(60, 41, 60)];
  classes.push({ name: 'never seen', train: [], test: [70, 80].map(chip) });
  const given = {
    order: ['AT-40', 'at 10', 'at 0', 'at 16'],
    base: 1,
    step: 2,
    shots: 3,
    holdOut: ['at 60', 'never seen'],
  };
  const { steps, figures } = await customProtocol(given).run(lab, classes);
  expect(steps).toEqual([
    ['at 40', 100],
    ['at 10, at 0', 100],
    ['at 16', 80],
  ]);
  expect(Object.fromEntries(figures)).toMatchObject({
    'named rightly': 60,
    'named wrongly': 20,
    'unknowns accepted': 25,
    'at 10 named rightly': 50,
  });
  expect(learn.mock.calls.map(([{ chips }]) => chips.length)).toEqual([30, ...range(15).fill(3)]);
});

test.each([
  [{ order: ['at 5'] }, /no class "at 5". It has at 0, at 10/],
  [{ order: ['at 0'], holdOut: ['AT 0'] }, /at 0 is named twice/],
  [{ holdOut: ['at 0', 'at 10'] }, /nothing to learn/],
  [{ base: 3 }, /cannot have 3 classes/],
])('a user’s protocol that cannot be met is refused (%#)', async (given, message) => {
  await expect(customProtocol(given).run(laboratory().lab, ten.slice(0, 2))).rejects.toThrow(message);
});
