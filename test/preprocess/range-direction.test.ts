import { globSync } from 'node:fs';
import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { estimateInLook, estimateInScene } from '../../src-main/detection/look-direction.ts';
import { rotated } from '../../src-main/evaluation/experiments/rotation.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { looksAmong } from '../../src-main/preprocess/looks.ts';
import { rangeDirectionFromShadows } from '../../src-main/preprocess/range-direction.ts';
import { dataPath, hasData } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';

/** Speckle with a bright block in the middle, and a dark one `away` from it on each bearing given. */
function shadowed(bearingsDeg: number[], { away = 26, darkRadius = 11 } = {}) {
  return generatedChips(null, bearingsDeg.length, { side: 128 }).map((chip, index) => {
    const bearing = (bearingsDeg[index] * Math.PI) / 180;
    const values = Float32Array.from(chip.values, (value, i) => {
      const [x, y] = [(i % 128) - 64, (i >> 7) - 64];
      if (Math.hypot(x, y) < 12) return 6 * value;
      return Math.hypot(x - away * Math.sin(bearing), y + away * Math.cos(bearing)) < darkRadius ? value / 5 : value;
    });
    return { ...chip, values };
  });
}
const times = (count, bearingDeg) => range(count).map(() => bearingDeg);

test.each([13, 125, 301])('shadows that fall at %d° give that, in amplitude and in dB', async (bearingDeg) => {
  const chips = shadowed(times(10, bearingDeg));
  const found = await rangeDirectionFromShadows(chips);
  expect(Math.abs(found - bearingDeg)).toBeLessThan(1.5);
  const inDb = chips.map((chip) => ({ ...chip, values: chip.values.map((value) => 20 * Math.log10(value + 1) - 60) }));
  expect(await rangeDirectionFromShadows(inDb)).toBe(found);
});

test('a few shadows near an axis give the axis, and many prove a small angle', async () => {
  expect(await rangeDirectionFromShadows(shadowed(times(5, 97)))).toBe('right');
  expect(await rangeDirectionFromShadows(shadowed(times(40, 97)))).toBeCloseTo(97, -0.3);
});

test.each([
  ['two chips', shadowed([40, 40])],
  ['two look directions', shadowed(range(20).map((i) => (i % 3 ? 40 : 220)))],
  ['targets with no shadow', generatedChips(0, 20, { side: 128 })],
  ['targets along a dark shore', shadowed(times(12, 40), { away: 520, darkRadius: 505 })],
  ['a few shadows among many targets', [...shadowed(times(3, 40)), ...generatedChips(0, 5, { side: 128 })]],
])('nothing is believed of %s', async (_, chips) => {
  expect(await rangeDirectionFromShadows(chips)).toBeUndefined();
});

test('each folder is one look, small folders are heard together, and an annotated scene speaks for itself', () => {
  const objects = times(3, 0).map(() => ({ box: [0, 0, 1, 1] }));
  const chips = ['/a/1', '/a/2', '/a/3', '/b/1', '/b/2', '/c/1'].map((path) => ({ path }));
  const looks = looksAmong([...chips, { path: '/a/scene', objects }, { path: '/a/sparse', objects: objects.slice(1) }]);
  expect(looks.map(({ paths }) => paths.join())).toEqual(['/a/1,/a/2,/a/3', '/b/1,/b/2,/c/1', '/a/scene']);
});

describe.skipIf(!hasData)('real imagery', () => {
  const filesIn = (folder) => globSync(`${folder}/*.*`).sort();

  test('MSTAR’s folders are upright, and turn with their chips', async () => {
    for (const [i, folder] of globSync(dataPath('mstar-soc/test/*')).entries()) {
      const paths = filesIn(folder);
      expect(await estimateInLook({ paths })).toEqual({ rangeDirection: 'up' });
      const chips = await Promise.all(paths.filter((_, at) => at % 10 === 0).map((path) => readChipFile(path)));
      const turnDeg = 20 + 33 * i;
      const found = await rangeDirectionFromShadows(chips.map((chip) => rotated(chip, turnDeg)));
      const onAxis = { up: 360, right: 90, down: 180, left: 270 }[found];
      expect(Math.abs((onAxis ?? found) - turnDeg)).toBeLessThan(onAxis ? 8 : 4);
    }
  });

  test('ships, structures and aircraft give no direction, in whole folders or in handfuls', async () => {
    for (const folder of globSync(dataPath('{ship-types,structures,aircraft}/test/*'))) {
      const paths = filesIn(folder);
      for (const some of [paths, ...range(0, 40, 5).map((first) => paths.slice(first, first + 5))]) {
        expect(await estimateInLook({ paths: some }), some[0]).toBeUndefined();
      }
    }
  });

  test('airfields give none', async () => {
    const scenes = globSync(dataPath('scenes/aircraft/**/*.jpg'));
    expect(scenes.length).toBeGreaterThan(0);
    for (const path of scenes) expect(await estimateInScene({ scene: { path } })).toBeUndefined();
  });
});
