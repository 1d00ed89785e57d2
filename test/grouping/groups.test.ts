import { range } from 'd3-array';
import { globSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeChip, foldsOf, groupingOf, groupsOf, matchKeys } from '../../src-main/grouping/groups.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import type { Pixels } from '../../src-main/imagery/pixels.ts';
import { dataPath, hasData } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';

function drawn(width: number, height: number, at: (x: number, y: number) => number): Pixels {
  const values = Float32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width)));
  return { width, height, values };
}
const reader = (chip: Pixels) => (x: number, y: number) => chip.values[y * chip.width + x];
const cut = (chip: Pixels, left: number, top: number, width: number, height = width) =>
  drawn(width, height, (x, y) => reader(chip)(x + left, y + top));
const mapped = (chip: Pixels, map: (value: number) => number) => ({
  ...chip,
  values: Float32Array.from(chip.values, map),
});
const resized = (chip: Pixels, side: number) =>
  drawn(side, side, (...place) => {
    const [x, y] = place.map((at) => Math.min(Math.max(((at + 0.5) * chip.width) / side - 0.5, 0), chip.width - 1.001));
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const along = (row: number) => reader(chip)(left, row) * (1 - x + left) + reader(chip)(left + 1, row) * (x - left);
    return along(top) * (1 - y + top) + along(top + 1) * (y - top);
  });

const scenes = range(12).flatMap((target) => generatedChips(target, 1, { side: 160 }));
const middleOf = (scene: Pixels) => cut(scene, 16, 16, 128);

describe('chips of one look share a group, and no others', () => {
  it.each<[string, (scene: Pixels) => Pixels]>([
    ['in dB', (scene) => mapped(middleOf(scene), (value) => 20 * Math.log10(value + 1) - 30)],
    ['with the target burnt out', (scene) => mapped(middleOf(scene), (value) => Math.min(value * 8, 255))],
    ['so dark that the ground has few levels', (scene) => mapped(middleOf(scene), (value) => Math.round(value / 8))],
    [
      'as complex samples',
      (scene) => ({
        ...mapped(middleOf(scene), (v) => -0.6 * v),
        imaginary: mapped(middleOf(scene), (v) => 0.8 * v).values,
      }),
    ],
    ['shifted by a pixel', (scene) => cut(scene, 17, 17, 128)],
    ['shifted far', (scene) => cut(scene, 1, 28, 128)],
    ['cut smaller', (scene) => cut(scene, 45, 50, 71, 64)],
    ['enlarged', (scene) => resized(middleOf(scene), 224)],
    ['reduced', (scene) => resized(middleOf(scene), 64)],
    ['at the edge of its scene', (scene) => drawn(128, 128, (x, y) => (x < 40 ? NaN : reader(scene)(x + 16, y + 16)))],
  ])('%s', (_, again) => {
    expect(groupsOf([...scenes.map(middleOf), ...scenes.map(again)])).toEqual([...range(12), ...range(12)]);
  });
});

it('keeps apart chips that share only their padding, and blank or tiny ones', () => {
  const padded = scenes.map((scene) =>
    drawn(96, 96, (x, y) => (Math.min(x, y, 95 - x, 95 - y) < 28 ? 0 : reader(scene)(x, y))),
  );
  const plain = [
    drawn(64, 64, () => 0),
    drawn(64, 64, () => 7),
    drawn(64, 64, () => NaN),
    drawn(1, 1, () => 1),
    cut(scenes[0], 0, 0, 9),
  ];
  expect(groupsOf([...padded, ...plain])).toEqual(range(17));
});

it('does not chain the aspects of a vehicle', () => {
  const sizes = Map.groupBy(groupsOf(generatedChips(0, 300)), (group) => group);
  expect(sizes.size).toBeGreaterThan(270);
});

it('joins new chips to earlier groups from the textures of the shortlist alone', () => {
  const described = [...scenes.map(middleOf), cut(scenes[4], 20, 20, 100)].map(describeChip);
  const matches = matchKeys({
    keys: Buffer.concat(described.map(({ key }) => key)),
    firstNew: 12,
    end: described.length,
  });
  const named = new Set(matches.shortlist.filter((_, i) => i % 4 < 2));
  const earlier = { looks: Int32Array.from(range(12)), groups: Int32Array.from(range(12)).fill(3, 3, 5) };
  const textures = described.map(({ texture }, chip) => (named.has(chip) ? texture : undefined));
  const { looks, groups } = groupingOf({ ...matches, count: 13, earlier, textures });
  expect([looks[12], groups[12], groups[4]]).toEqual([4, 3, 3]);
});

it('deals whole groups into even folds', () => {
  expect(foldsOf([...'aaaabcbdde'], 3)).toEqual([0, 0, 0, 0, 1, 2, 1, 2, 2, 1]);
});

describe.skipIf(!hasData)('on real chips', () => {
  const read = (pattern: string) =>
    Promise.all(
      globSync(dataPath(pattern))
        .sort()
        .map((path) => readChipFile(path)),
    );

  it('pairs each complex chip with its JPEG preview', async () => {
    expect(groupsOf(await read('mstar-disc/*/*'))).toEqual(range(140).map((chip) => chip - (chip % 2)));
  });

  it('keeps the aspects and depressions of an MSTAR vehicle apart', async () => {
    expect(new Set(groupsOf(await read('mstar-soc/*/ZSU_23_4/*'))).size).toBeGreaterThan(570);
  });
});

it('finds the same matches in shares as at once', () => {
  const chips = [...scenes.map(middleOf), ...scenes.map((scene) => cut(scene, 20, 20, 100))];
  const keys = Buffer.concat(chips.map((chip) => describeChip(chip).key));
  const listed = (firstNew, end) => [...matchKeys({ keys, firstNew, end }).shortlist];
  expect(listed(0, 24).length).toBeGreaterThanOrEqual(4 * 12);
  expect([...listed(0, 17), ...listed(17, 24)]).toEqual(listed(0, 24));
});
