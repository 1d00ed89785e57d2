import { mean, range, sum } from 'd3-array';
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { extractScatterers } from '../../src-main/scattering/extract.ts';
import { createDemo } from '../../src-main/workflows/demo/demo.ts';
import { exactChip } from '../scattering/exact.ts';
import {
  foundFromMagnitude,
  onGridClean,
  onGround,
  recovery,
  simulatedTrial,
  VEHICLE_FILES,
} from '../scattering/trials.ts';
import { runCli } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import type { BenchContext } from './benchmark.ts';

const COUNT = 30;
const BATCH_FILES = 600;

function simulated({ report }: BenchContext) {
  // The search's settings were chosen on other seeds.
  const trials = range(5001, 5301).map(simulatedTrial);
  const result = recovery(trials);
  report({
    name: 'Simulated centres found (7 points and 3 lines, 20 dB, 300 chips)',
    value: 100 * result.found,
    unit: '%',
    goal: '98',
  });
  report({ name: 'The same, with a count of 10', value: 100 * recovery(trials, 10).found, unit: '%', goal: '98' });
  report({ name: 'Spare centres', value: result.sparePerChip, unit: 'a chip' });
  report({ name: 'Median position error', value: 100 * result.positionErrorM, unit: 'cm', goal: 'under 2.5' });
  report({ name: 'Median length error', value: 100 * result.lengthErrorM, unit: 'cm', goal: 'under 6' });
  report({ name: 'Point or line right', value: 100 * result.kindRight, unit: '%', goal: '97' });
  const speckle = range(200).map((seed) => exactChip([], { clutterPower: 1, seed: 6001 + seed }));
  const withCentres = speckle.filter((chip) => extractScatterers(chip).centres.length > 0);
  report({ name: 'Chips of plain speckle that give a centre', value: withCentres.length, unit: 'of 200' });
}

async function real({ report }: BenchContext, folder: string) {
  const paths = VEHICLE_FILES.map((name) => dataPath('mstar-phoenix', name));
  const chips = await Promise.all(paths.map((path) => readChipFile(path)));
  for (const [name, fit, goal] of [
    ['30 centres', extractScatterers, '65'],
    ['On-grid CLEAN', onGridClean],
  ] as const) {
    const fits = chips.map((chip) => fit(chip, COUNT));
    report({
      name: `${name}: energy explained on three real vehicles`,
      value: 100 * mean(fits, (one) => one.explained)!,
      unit: '%',
      goal,
    });
    report({
      name: `${name}: on the ground`,
      value: sum(fits, ({ centres }, i) => onGround(chips[i], centres)),
      unit: 'of 90',
    });
  }
  report({
    name: 'Ten strongest centres found from magnitude alone',
    value: 100 * mean(chips, foundFromMagnitude)!,
    unit: '%',
    goal: '70',
  });

  const start = process.threadCpuUsage();
  for (const i of range(60)) extractScatterers(chips[i % 3], COUNT);
  const { user, system } = process.threadCpuUsage(start);
  report({
    name: 'A real chip at 30 centres, on one core',
    value: (user + system) / 60_000,
    unit: 'ms',
    goal: 'under 25',
  });

  for (const i of range(BATCH_FILES)) copyFileSync(paths[i % 3], join(folder, `${i}.015`));
  const { seconds, status, stderr } = await runCli('scatterers', folder, '--count', String(COUNT), '--json');
  if (status !== 0) throw new Error(stderr);
  report({
    name: `\`scatterers\` on a folder of ${BATCH_FILES}, with start-up`,
    value: BATCH_FILES / seconds,
    unit: 'chips/s',
  });
}

export default async function scattering(context: BenchContext) {
  const folder = scratchFolder();
  simulated(context);
  if (hasData) await real(context, folder);
  else console.log('  real chips: skipped, since TRIHEDRAL_DATA names no folder');

  await using engines = new Engines();
  const start = performance.now();
  await createDemo(engines, join(folder, 'demo.trihedral'), UNWATCHED);
  context.report({
    name: 'The demo is ready, from a cold start',
    value: (performance.now() - start) / 1000,
    unit: 's',
    goal: 'under 10',
  });
  rmSync(folder, { recursive: true });
}
