import { expect, test, vi } from 'vitest';
import { Archive } from '../../../src-main/evaluation/experiments/archive.ts';
import { programDigest } from '../../../src-main/program.ts';
import { methods } from '../../../src-main/recognition/methods.ts';
import { scatteringMap } from '../../../src-main/scattering/map.ts';
import { generatedChips } from '../../support/generated-chips.ts';

vi.mock('../../../src-main/program.ts', () => ({ RELEASE: '1', programDigest: vi.fn(() => 'first') }));

methods.networked = { sharedSettings: ({ epochs }) => ({ epochs }) };

function emptyShelf() {
  const values = new Map();
  return {
    read: (key) => values.get(key),
    write: vi.fn((key, value) => values.set(key, structuredClone(value))),
    train: vi.fn(async (_, { seed }) => ({ seed })),
  };
}

const chips = (seed = 1) => generatedChips(0, 2, { seed });
const tilted = () => chips().map((chip) => ({ ...chip, geometry: { depressionDeg: 44 } }));

function afterAnEdit(shelf) {
  programDigest.mockReturnValueOnce('second');
  return new Archive(shelf);
}

test('a trial is reused only for the same settings, chips, class names and program', async () => {
  const shelf = emptyShelf();
  let runs = 0;
  const runsFor = async (archive, what, change = {}) => {
    const target = { name: 'Anvil', train: chips(), test: chips(2), ...change };
    const { figures } = await archive.trial(what, [[target]], async () => ({ figures: [['run', ++runs]] }));
    return figures[0][1];
  };
  const next = () => new Archive(shelf);
  expect(await runsFor(next(), { seed: 1 })).toBe(1);
  expect(await runsFor(next(), { seed: 2 })).toBe(2);
  expect(await runsFor(next(), { seed: 1 }, { train: chips(3) })).toBe(3);
  expect(await runsFor(next(), { seed: 1 }, { test: chips(3) })).toBe(4);
  expect(await runsFor(next(), { seed: 1 }, { train: tilted() })).toBe(5);
  expect(await runsFor(next(), { seed: 1 }, { name: 'Barge' })).toBe(6);
  expect(await runsFor(afterAnEdit(shelf), { seed: 1 })).toBe(7);
  expect(await runsFor(next(), { seed: 1 })).toBe(1);
  expect(await runsFor(new Archive(shelf, true), { seed: 1 })).toBe(8);
});

test('shared data is trained again only for what bears on it', async () => {
  const shelf = emptyShelf();
  const training = { method: 'networked', settings: { epochs: 1, prototypes: 1 }, seed: 1, classes: [chips()] };
  const trainingsAfter = async (change, archive = new Archive(shelf)) => {
    await archive.shared({ ...training, ...change });
    return shelf.train.mock.calls.length;
  };
  expect(await trainingsAfter({})).toBe(1);
  expect(await trainingsAfter({ settings: { epochs: 1, prototypes: 5 }, classes: [chips()] })).toBe(1);
  expect(await afterAnEdit(shelf).shared(training)).toEqual({ shared: { seed: 1 }, isOlder: true });
  expect(await trainingsAfter({ settings: { epochs: 2, prototypes: 1 } })).toBe(2);
  expect(await trainingsAfter({ seed: 2 })).toBe(3);
  expect(await trainingsAfter({ classes: [chips(2)] })).toBe(4);
  expect(await trainingsAfter({}, new Archive(shelf, true))).toBe(5);
});

test('scattering maps are fitted once, when they are first read, and come back exactly', () => {
  const shelf = emptyShelf();
  const [first, again] = [chips(), chips()];
  for (const some of [first, again]) new Archive(shelf).attachMaps(some);
  expect(shelf.write).not.toHaveBeenCalled();
  const expected = chips().map(scatteringMap);
  expect(expected[1].some((value) => value > 0)).toBe(true);
  for (const some of [first, again]) expect(some.map((chip) => chip.scatteringMap)).toEqual(expected);
  expect(shelf.write).toHaveBeenCalledTimes(1);
});
