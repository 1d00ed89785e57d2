import { range } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { digest } from '../../src-main/digest.ts';
import { chooseTestChips } from '../../src-main/evaluation/split.ts';

const chips = (count, sceneKey = null, rest = {}) =>
  range(count).map((i) => ({
    group: digest(JSON.stringify([sceneKey, rest, i])),
    sceneKey,
    role: 'train',
    roleOrigin: 'free',
    ...rest,
  }));

test('a fifth is set aside, whatever the order of the chips', () => {
  const members = chips(100);
  expect(chooseTestChips(members).size).toBe(20);
  expect(chooseTestChips(members.toReversed())).toEqual(chooseTestChips(members));
});

test('a small class keeps every chip, and a class from one scene is split by chip', () => {
  expect(chooseTestChips(chips(14)).size).toBe(0);
  expect(chooseTestChips(chips(30, 'only')).size).toBe(6);
});

test('with several scenes, none is on both sides, and both sides get chips', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 8, max: 90 }), { minLength: 2, maxLength: 12 }), (sizes) => {
      const scenes = sizes.map((size, index) => chips(size, `scene ${index}`));
      const chosen = chooseTestChips(scenes.flat());
      for (const scene of scenes) expect(new Set(scene.map((chip) => chosen.has(chip))).size).toBe(1);
      expect(chosen.size).toBeGreaterThan(0);
      expect(chosen.size).toBeLessThanOrEqual(scenes.flat().length / 2);
    }),
  );
});

test('a new chip follows the side that its scene is already on', () => {
  const [late, lateTraining] = [chips(3, 'a'), chips(30, 'b')];
  const settled = [
    ...chips(5, 'a', { role: 'test', roleOrigin: 'settled' }),
    ...chips(20, 'b', { roleOrigin: 'settled' }),
  ];
  expect(chooseTestChips([...settled, ...late, ...lateTraining])).toEqual(new Set(late));
});

test('nothing more is set aside where the user gave enough test chips', () => {
  expect(chooseTestChips([...chips(50), ...chips(10, null, { role: 'test', roleOrigin: 'user' })]).size).toBe(0);
});

test('no group is on both sides, whatever scenes and classes its chips are in', () => {
  const chip = fc.record({ object: fc.nat(59), scene: fc.option(fc.nat(5)), classId: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(chip, { minLength: 150, maxLength: 300, size: 'max' }), (drawn) => {
      const all = drawn.map(({ object, scene, classId }) => ({
        ...chips(1, scene === null ? null : `scene ${scene}`)[0],
        group: digest(`${object}`),
        classId,
      }));
      const groups = [...Map.groupBy(all, ({ group }) => group)];
      const isShared = (members) => members.some(({ classId }) => classId !== members[0].classId);
      const shared = new Map(groups.flatMap(([group, members]) => (isShared(members) ? [[group, null]] : [])));
      const classes = [...Map.groupBy(all, ({ classId }) => classId).values()];
      const chosen = new Set(classes.flatMap((members) => [...chooseTestChips(members, shared)]));
      for (const [, members] of groups) expect(new Set(members.map((one) => chosen.has(one))).size).toBe(1);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('passes over the same objects are split by object, and a few objects are not split at all', () => {
  const passes = (objects, count) =>
    range(count).flatMap((pass) => chips(objects).map((chip) => ({ ...chip, sceneKey: `pass ${pass}` })));
  expect(new Set([...chooseTestChips(passes(20, 3))].map(({ group }) => group)).size).toBe(4);
  expect(chooseTestChips(passes(20, 3)).size).toBe(12);
  expect(chooseTestChips(passes(4, 10)).size).toBe(0);
});

test('a repeat follows the role that the user gave its twin, here or in another class', () => {
  const [given, free] = [chips(3, null, { role: 'test', roleOrigin: 'user' }), chips(20)];
  const repeat = { ...free[0], group: given[0].group };
  expect(chooseTestChips([...given, ...free, repeat]).has(repeat)).toBe(true);
  const trainedElsewhere = new Map([...chooseTestChips(free)].map(({ group }) => [group, 'train']));
  const chosen = [...chooseTestChips(free, trainedElsewhere)];
  expect([chosen.length, chosen.some(({ group }) => trainedElsewhere.has(group))]).toEqual([4, false]);
});
