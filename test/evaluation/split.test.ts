import { range } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { digest } from '../../src-main/digest.ts';
import { foldsOf } from '../../src-main/evaluation/same-target.ts';
import { chooseTestChips } from '../../src-main/evaluation/split.ts';

const chips = (count, sceneKey = null, rest = {}) =>
  range(count).map((i) => ({
    hash: digest(JSON.stringify([sceneKey, rest, i])),
    sceneKey,
    source: 'scene.tif',
    box: [100 * i, 0, 100 * i + 40, 40],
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

test('a target that was boxed twice is on one side of the split, and in one fold', () => {
  const firsts = chips(20, 'only');
  const seconds = firsts.map((chip) => ({ ...chip, hash: digest(chip.hash), box: chip.box.map((edge) => edge + 12) }));
  const chosen = chooseTestChips([...firsts, ...seconds]);
  expect(chosen.size).toBe(8);
  expect(seconds.map((chip) => chosen.has(chip))).toEqual(firsts.map((chip) => chosen.has(chip)));
  expect(foldsOf([...firsts, ...seconds], 5)).toEqual(range(40).map((i) => i % 5));
});
