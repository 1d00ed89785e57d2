// How many arrivals and departures are right, in passes of real chips that lie up to 10 m out.
import { median, sum } from 'd3-array';
import { join } from 'node:path';
import { Engines } from '../../src-main/jobs/engines.ts';
import { Project } from '../../src-main/store/project.ts';
import { changeTrial, LAYOUTS } from '../support/change-trials.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { newProject } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';

const SEEDS = [101, 102];

const benchmark: Benchmark = async ({ report }) => {
  const path = join(scratchFolder(), 'sites.trihedral');
  await cliJson('import', dataPath('mstar-soc/train'), '--spacing', '0.2', '--depression', '17', '-p', path);
  await cliJson('update', '--approve', '-p', path);
  await using engines = new Engines();
  using withModel = new Project(path);
  using without = newProject();

  function reportOn(name: string, results, goal?: string) {
    const share = (field) => (100 * sum(results, ({ right }) => right)) / sum(results, (result) => result[field]);
    report({ name: `${name}: precision`, value: share('reported'), unit: '%', goal });
    report({
      name: `${name}: recall of ${sum(results, ({ truths }) => truths)}`,
      value: share('truths'),
      unit: '%',
      goal,
    });
  }

  const cases = [
    { name: 'Ground with features', project: withModel, hasFeatures: true },
    { name: 'Featureless ground', project: withModel, hasFeatures: false },
    { name: 'Featureless, no model', project: without, hasFeatures: false },
  ];
  for (const { name, project, hasFeatures } of cases) {
    const all = [];
    for (const layout of Object.keys(LAYOUTS)) {
      const results = [];
      for (const seed of SEEDS)
        results.push(
          ...(await changeTrial(engines, project, {
            layout,
            split: 'test',
            seed: seed + (hasFeatures ? 0 : 0.5),
            hasFeatures,
          })),
        );
      reportOn(`${name}, ${layout}`, results);
      all.push(...results);
    }
    reportOn(`${name}, all`, all, 'at least 97');
    report({ name: `${name}: median error of the offset`, value: median(all, ({ missM }) => missM)!, unit: 'm' });
    report({
      name: `${name}: pairs over 3 m wrong, of ${all.length}`,
      value: all.filter(({ missM }) => missM > 3).length,
      unit: '',
    });
    report({ name: `${name}: listed as unclear`, value: sum(all, ({ tally }) => tally.unclear), unit: '' });
  }
};

export default benchmark;
