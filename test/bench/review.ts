// Whether the review's figures hold, on sets that are imported with no roles.
import { mean, min, range } from 'd3-array';
import { copyFileSync, globSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldsOf, groupsOf } from '../../src-main/grouping/groups.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import type { BenchContext, Benchmark } from './benchmark.ts';

const FOLDS = 5;
const SIDE = 32;

const classOf = (path: string) => basename(dirname(path));

/** A folder for each class, with no folders for roles. */
function pooled(files: string[]) {
  const folder = scratchFolder();
  files.forEach((path, index) => {
    mkdirSync(join(folder, classOf(path)), { recursive: true });
    copyFileSync(path, join(folder, classOf(path), `${index}-${basename(path)}`));
  });
  return folder;
}

async function projectOf(files: string[]) {
  const project = join(scratchFolder(), 'review.trihedral');
  await cliJson('import', pooled(files), '-p', project);
  return project;
}

/** The whole chip as SIDE × SIDE means of unit length about their mean, which owes nothing to how groups are found. */
async function thumbnailOf(path: string) {
  const { width, height, values } = await readChipFile(path);
  const [sums, counts] = [new Float32Array(SIDE * SIDE), new Float32Array(SIDE * SIDE)];
  values.forEach((value, i) => {
    const cell = Math.floor((Math.floor(i / width) * SIDE) / height) * SIDE + Math.floor(((i % width) * SIDE) / width);
    sums[cell] += value;
    counts[cell]++;
  });
  const means = sums.map((sum, cell) => sum / counts[cell]);
  const middle = mean(means)!;
  const length = Math.hypot(...means.map((value) => value - middle));
  return means.map((value) => (value - middle) / length);
}

function correlation(one: Float32Array, other: Float32Array) {
  let total = 0;
  for (let i = 0; i < one.length; i++) total += one[i] * other[i];
  return total;
}

async function reportTwins(project: string, report: BenchContext['report']) {
  const labels = await cliJson('labels', '-p', project);
  const [train, test] = await Promise.all(
    ['train', 'test'].map(async (side) => {
      const thumbnails = [];
      for (const { role, source } of labels) if (role === side) thumbnails.push(await thumbnailOf(source));
      return thumbnails;
    }),
  );
  const value = 100 * mean(test, (one) => Number(train.some((other) => correlation(one, other) > 0.95)))!;
  report({
    name: `aircraft: of ${test.length} test chips, above 0.95 with a training chip`,
    value,
    unit: '%',
    goal: 'at most 2',
  });
}

const inFull = ({ low, high, groups }) => `${(100 * low).toFixed(1)} to ${(100 * high).toFixed(1)}, ${groups} groups`;

const review: Benchmark = async ({ report }) => {
  const files = globSync(dataPath('aircraft', '*', '*', '*')).sort();
  const whole = await projectOf(files);
  await reportTwins(whole, report);
  const [{ evaluation }] = await cliJson('update', '-p', whole);
  for (const total of ['accuracy', 'namedRightly', 'namedWrongly', 'unknownsAccepted'])
    report({
      name: `aircraft: ${total} (${inFull(evaluation[total])})`,
      value: 100 * evaluation[total].value,
      unit: '%',
    });

  const chips = [];
  for (const path of files) chips.push(await readChipFile(path));
  const folds = foldsOf(groupsOf(chips), FOLDS);
  for (const fold of range(FOLDS)) {
    const project = await projectOf(files.filter((_, i) => folds[i] !== fold));
    const [{ evaluation }] = await cliJson('update', '-p', project, '--approve');
    const answers = await cliJson('classify', pooled(files.filter((_, i) => folds[i] === fold)), '-p', project);
    report({
      name: `aircraft: on fold ${fold + 1}, never imported; the review said ${(100 * evaluation.accuracy.value).toFixed(1)}`,
      value: 100 * mean(answers, ({ path, best }) => Number(best === classOf(path)))!,
      unit: '%',
      goal: inFull(evaluation.accuracy),
    });
  }

  const classes = await cliJson('classes', '-p', await projectOf(globSync(dataPath('mstar-soc', '*', '*', '*'))));
  const value = 100 * min(classes, ({ train, test }) => test / (train + test))!;
  report({ name: 'MSTAR: the least share of a class that tests', value, unit: '%', goal: 'about 20' });
};

export default review;
