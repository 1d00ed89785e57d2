// The main floors, on every sixth test chip. `trihedral experiment` measures them in full.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  bareGround,
  offCentre,
  onDarkGround,
  withNeighbour,
} from '../../../src-main/evaluation/experiments/alterations.ts';
import { planImport } from '../../../src-main/imagery/datasets/plan.ts';
import { readChipFile } from '../../../src-main/imagery/open.ts';
import { readImportItems } from '../../../src-main/imagery/read-batch.ts';
import { dataPath, hasData } from '../../support/data.ts';
import { accuracy, knownShare, learn, predict } from './support.ts';

/** Every `step`th chip of each class. */
async function classesOf(set, role, step, geometry = {}) {
  const classes = [];
  for (const name of readdirSync(dataPath(set, role)).sort()) {
    const folder = dataPath(set, role, name);
    const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(jpe?g|npy)$/.test(file));
    const chosen = files.sort().filter((_, i) => i % step === 0);
    classes.push(await Promise.all(chosen.map((file) => readChipFile(join(folder, file), { geometry }))));
  }
  return classes;
}

describe.skipIf(!hasData)('on real chips (needs TRIHEDRAL_DATA)', () => {
  const random = randomLcg(1);
  let training, tests, parts;
  beforeAll(async () => {
    [training, tests] = [await classesOf('mstar-soc', 'train', 1), await classesOf('mstar-soc', 'test', 6)];
    parts = training.map((chips) => learn(chips));
  });

  test('ten vehicles are named, centred or not', () => {
    expect(accuracy(parts, tests)).toBeGreaterThan(0.995);
    const cut = tests.map((chips) => chips.map((chip) => offCentre(chip, 96, 12, random)));
    expect(accuracy(parts, cut)).toBeGreaterThan(0.99);
  });

  test('they are named beside another vehicle, and on ground as dark as a shadow', () => {
    const altered = (alter) =>
      tests.map((chips, index) => chips.slice(0, 12).map((chip, i) => alter(chip, tests.at(index - 1)[i])));
    expect(
      accuracy(
        parts,
        altered((chip, donor) => withNeighbour(chip, donor, 36, random)),
      ),
    ).toBeGreaterThan(0.92);
    expect(
      accuracy(
        parts,
        altered((chip) => onDarkGround(chip, random)),
      ),
    ).toBeGreaterThan(0.92);
  });

  test('types of ship are told apart', async () => {
    const [learned, tested] = [await classesOf('ship-types', 'train', 1), await classesOf('ship-types', 'test', 1)];
    expect(
      accuracy(
        learned.map((chips) => learn(chips)),
        tested,
      ),
    ).toBeGreaterThan(0.7);
  });

  test('six classes of five chips compete with four full ones', () => {
    const few = (chips) => learn(range(5).map(() => chips[Math.floor(random() * chips.length)]));
    expect(accuracy([...parts.slice(0, 4), ...training.slice(4).map(few)], tests)).toBeGreaterThan(0.76);
  });

  test('learned vehicles are known, and other vehicles, bare ground and ships are not', async () => {
    expect(knownShare(predict(parts.slice(0, 6), tests.slice(0, 6).flat()))).toBeGreaterThan(0.9);
    expect(knownShare(predict(parts.slice(0, 6), tests.slice(6).flat()))).toBeLessThan(0.2);
    const { items } = await planImport([dataPath('scenes', 'ships'), dataPath('scenes', 'ssdd-coco')]);
    const ships = (await readImportItems({ items })).flatMap(({ chips }) => chips.map(({ chip }) => chip));
    expect(ships.length).toBeGreaterThan(20);
    expect(knownShare(predict(parts, [...ships, ...tests[7].map((chip) => bareGround(chip, random))]))).toBe(0);
  });

  test('vehicles learned at 17° of depression are named at 30°', async () => {
    const shallow = await classesOf('mstar-depression', 'train', 2, { depressionDeg: 17 });
    const steep = await classesOf('mstar-depression', 'test', 6, { depressionDeg: 30 });
    const learned = shallow.map((chips) => learn(chips));
    expect(accuracy(learned, steep)).toBeGreaterThan(0.92);
  });
});
