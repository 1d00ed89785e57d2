// Discovery in a project of 50,000 unlabelled chips.
import { range } from 'd3-array';
import { Engines } from '../../src-main/jobs/engines.ts';
import { discover, findSimilar } from '../../src-main/workflows/discovery/discover.ts';
import { measureGroups, unwatched } from '../support/discovery.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, labelChips, newProject } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';
import { peakMegabytes } from './measure.ts';

const [TYPES, CHIPS_PER_TYPE] = [range(10), 5000];

const benchmark: Benchmark = async ({ report }) => {
  await using engines = new Engines();
  using project = newProject();
  const typeOf = new Map(
    TYPES.flatMap((type) => addChips(project, null, generatedChips(type, CHIPS_PER_TYPE)).map((id) => [id, type])),
  );
  async function timed<Result>(name: string, work: () => Promise<Result>) {
    const start = performance.now();
    const result = await work();
    report({ name, value: (performance.now() - start) / 1000, unit: 's' });
    return result;
  }

  const { groups, next } = await timed('Comparing and grouping 50,000 chips', () =>
    discover(engines, project, unwatched),
  );
  report({ name: 'Peak memory of the compute process', value: peakMegabytes(engines.compute.pid!), unit: 'MB' });
  const measured = measureGroups(groups, typeOf, TYPES);
  report({ name: `Ten generated types: purity of ${measured.groups} groups`, value: 100 * measured.purity, unit: '%' });
  labelChips(project, next.slice(0, 1), 'First');
  await timed('Grouping anew after a label', () => discover(engines, project, unwatched));
  await timed('Finding similar chips', () => findSimilar(engines, project, unwatched, next.slice(1, 2)));
};

export default benchmark;
