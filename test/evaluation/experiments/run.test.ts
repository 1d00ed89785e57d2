import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { protocols } from '../../../src-main/evaluation/experiments/protocols.ts';
import { experiment } from '../../../src-main/jobs/experiment-task.ts';
import { jsonLines, runCli } from '../../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../../support/data.ts';
import { generatedChips, TARGET_NAMES } from '../../support/generated-chips.ts';
import { writePng } from '../../support/image-writers.ts';

const VEHICLE_FOLDERS = ['2S1', 'BMP2', 'BRDM_2', 'BTR70', 'BTR_60', 'D7', 'T62', 'T72', 'zil-131', 'ZSU_23_4'];

function writeSet(folder, names, firstTarget = 0) {
  names.forEach((name, index) => {
    for (const [role, count, seed] of [
      ['train', 8, 1],
      ['test', 2, 2],
    ]) {
      mkdirSync(join(folder, role, name), { recursive: true });
      const chips = generatedChips(firstTarget + index, count, { seed, aspectDeg: 5 });
      chips.forEach((chip, i) => writePng(join(folder, role, name, `${i}.png`), chip));
    }
  });
  return folder;
}

const quick = { method: 'dictionary', settings: { rounds: 2 }, seeds: 1 };
const run = (names, data, more = {}) => experiment({ ...quick, names, data, ...more }, () => {});
const figuresOf = ({ figures }) => Object.fromEntries(figures.map(({ name, mean }) => [name, mean]));

describe('on generated chips', () => {
  const root = scratchFolder();
  const vehicles = writeSet(join(root, 'mstar-soc'), VEHICLE_FOLDERS);
  const invented = writeSet(join(root, 'aircraft'), TARGET_NAMES.slice(0, 3), 10);
  writeSet(join(root, 'mstar-depression'), TARGET_NAMES.slice(0, 2));

  test('every protocol whose data is there measures every figure, the same alone as among others', async () => {
    const { results, skipped } = await run(['all'], root);
    expect(results.map(({ protocol }) => protocol)).toEqual(
      Object.keys(protocols).filter((name) => !/configuration|simulated|ship-types|structures|mstar-scene/.test(name)),
    );
    expect(skipped).toEqual(
      ['ship-types', 'structures', 'mstar-scene', 'mstar-configuration'].map((set) => expect.stringContaining(set)),
    );
    expect(results.flatMap(({ figures }) => figures.filter(({ mean }) => mean === null))).toEqual([]);

    const byName = Object.fromEntries(results.map((result) => [result.protocol, result]));
    expect(figuresOf(byName.A).last).toBe(100);
    expect(figuresOf(byName['non-targets'])['bare ground']).toBe(100);
    expect(figuresOf(byName['off-centre'])['up to 12 pixels off']).toBeLessThan(60);
    expect((await run(['OFF_CENTRE'], root, { fresh: true })).results).toEqual([byName['off-centre']]);
  });

  test('folder spellings match the papers’ names, in each paper’s order', async () => {
    const [ours, mpfr] = (await run(['c', 'mpfr-C'], vehicles)).results;
    expect(ours.steps.map(({ name, paper }) => [name, paper])).toEqual([
      ['BMP2, BTR70, T72, BTR_60', 99.87],
      ['2S1, BRDM_2, D7', 97.07],
      ['T62, zil-131, ZSU_23_4', 97.36],
    ]);
    expect(mpfr.steps[0].name).toBe('2S1, BMP2, BRDM_2, BTR_60');
    expect(ours.notes).toEqual([]);
  });

  test('other classes are taken in sorted order, with a note and no paper’s figures', async () => {
    const [{ steps, notes, figures }] = (await run(['A'], invented)).results;
    expect(steps.map(({ name }) => name)).toEqual(['Anvil, Barge', 'Crane']);
    expect(notes).toEqual([expect.stringContaining('sorted order')]);
    expect([...steps, ...figures].filter(({ paper }) => paper !== undefined)).toEqual([]);
  });

  test('a set of one class gives what can be measured, and null for the rest', async () => {
    const { results } = await run(['all'], writeSet(scratchFolder(), ['Anvil']));
    const figures = Object.fromEntries(results.map((result) => [result.protocol, figuresOf(result)]));
    expect(figures.A).toMatchObject({ last: 100, 'added classes, last': null });
    expect(figures['open-set'].AUROC).toBeNull();
  });

  test.each([
    [['Z'], root, {}, /no protocol or study "Z".*open-set.*mpfr-table-7/],
    [['A'], join(root, 'nowhere'), {}, /no folder/],
    [['A'], join(vehicles, 'train'), {}, /train\/CLASS\/ and test\/CLASS\//],
    [['E'], vehicles, {}, /needs the data set aircraft/],
    [['A'], undefined, {}, /mstar-soc.*--data/],
    [['mpfr-table-7'], root, {}, /study of mpfr/],
    [['A'], root, { settings: { atom: 3 } }, /atom/],
  ])('refuses a request that cannot be met (%#)', async (names, data, more, message) => {
    await expect(run(names, data, more)).rejects.toMatchObject({
      name: 'UserError',
      message: expect.stringMatching(message),
    });
  });

  test('a stopped run goes on from its last trial, and ends as an unbroken one', async () => {
    const request = {
      ...quick,
      names: ['A', 'off-centre'],
      data: vehicles,
      seeds: 2,
      settings: { rounds: 3, atoms: 2 },
    };
    const stopAtLastTrial = (stage, fraction) => {
      if (stage === 'Seed 2 of 2' && fraction > 0) throw new Error('stopped');
    };
    await expect(experiment(request, stopAtLastTrial)).rejects.toThrow('stopped');
    const resumed = await experiment(request, () => {});
    const unbroken = await experiment({ ...request, fresh: true }, () => {});
    expect([resumed.reusedTrials, unbroken.reusedTrials]).toEqual([3, 0]);
    expect(resumed.results).toEqual(unbroken.results);

    const { mean, spread, values } = resumed.results[1].figures[2];
    expect(values[0]).not.toBe(values[1]);
    expect(mean).toBeCloseTo((values[0] + values[1]) / 2);
    expect(spread).toBeCloseTo(Math.abs(values[0] - values[1]) / Math.SQRT2);
  });

  test('a cache that cannot be written does not stop a run', async () => {
    vi.stubEnv('TRIHEDRAL_HOME', join(invented, 'test', 'Anvil', '0.png'));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(figuresOf((await run(['A'], invented)).results[0]).last).toBe(100);
  });

  test('a study changes each variant by the given settings, and runs the default method beside them', async () => {
    const { results } = await run(['dictionary-table-4'], vehicles);
    expect(results.map(({ method, settings }) => [method, settings.rounds, settings.squareRoot])).toEqual([
      ['dictionary', 2, false],
      ['dictionary', 2, true],
      ['registered', undefined, undefined],
    ]);
    const published = results.map(({ figures }) => figures.find(({ name }) => name === 'BRDM_2').paper);
    expect(published).toEqual([87.59, undefined, undefined]);
  });

  test('MPFR and its rivals share one network, across steps and across runs', async () => {
    const request = { ...quick, method: 'mpfr', settings: { epochs: 1, features: 'last' }, data: invented };
    let trainings = 0;
    const count = (stage) => (trainings += Number(stage === 'Preparing the chips'));
    const { results } = await experiment({ ...request, names: ['mpfr-table-3'] }, count);
    await experiment({ ...request, names: ['A'], settings: { epochs: 1, prototypes: 2 } }, count);
    expect(trainings).toBe(1);
    expect(results).toHaveLength(15);
    // Chance is a third.
    for (const result of results) expect(figuresOf(result).last, result.label).toBeGreaterThan(60);
  });

  test('the command prints a table or JSON, names a bad file, and scores no chip that it trained on', async () => {
    const options = ['--method', 'dictionary', '--set', 'rounds=2', '--seeds', '2'];
    const out = join(scratchFolder(), 'new');
    const text = await runCli('experiment', 'B', '--data', root, ...options, '--out', out);
    expect(text.status).toBe(0);
    expect(text.stdout).toMatch(/^step 1: 2S1, BRDM_2 +100\.00 +0\.00 +96\.62$/m);
    const [saved] = JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'));
    expect(saved.steps[1]).toEqual({ name: '2S1, BRDM_2', mean: 100, spread: 0, values: [100, 100], paper: 96.62 });
    expect(readFileSync(join(out, 'results.html'), 'utf8')).toContain('in the paper, 2S1, BRDM_2: 96.62%');

    const flawed = writeSet(scratchFolder(), TARGET_NAMES.slice(0, 2));
    writeFileSync(join(flawed, 'test', 'Anvil', 'empty.png'), '');
    copyFileSync(join(flawed, 'train', 'Barge', '0.png'), join(flawed, 'test', 'Anvil', 'copy.png'));
    const { status, stdout, stderr } = await runCli(
      'experiment',
      'A',
      'open-set',
      '--data',
      flawed,
      ...options,
      '--json',
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining('empty.png')]);
    const [first, second] = jsonLines(stdout);
    expect(first).toMatchObject({ protocol: 'A', seeds: 2, settings: { rounds: 2, atoms: 40 } });
    expect(first.notes).toContain('Left out: 1 duplicate chip.');
    expect(figuresOf(first).last).toBe(100);
    expect(second.protocol).toBe('open-set');
  });
});

test.skipIf(!hasData)('on MSTAR, dictionary reproduces its paper, and keeps the chips that it knows', async () => {
  const { results } = await run(['A', 'mpfr-C', 'open-set'], dataPath(), { settings: {} });
  const [a, mpfrC, openSet] = results.map(figuresOf);
  expect(a.mean).toBeGreaterThanOrEqual(97.7);
  expect(a.last).toBeGreaterThanOrEqual(97);
  expect(mpfrC.last).toBe(a.last);
  expect(openSet['knowns called unknown']).toBeLessThan(5);
});
