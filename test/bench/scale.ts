// The same work at the usual size and at ten times it, in classes, in chips and in model versions.
import { range } from 'd3-array';
import { join } from 'node:path';
import { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { proposeThreshold } from '../../src-main/workflows/review/threshold.ts';
import { approveInApp, startApp } from '../support/api.ts';
import { cliJson } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';
import { measured, medianSeconds, peakMegabytes, secondsOf } from './measure.ts';

const USUAL = { classes: 10, chips: 100, versions: 10 };
const SIZES = {
  usual: USUAL,
  '100 classes': { ...USUAL, classes: 100 },
  '1,000 chips a class': { ...USUAL, chips: 1000 },
  '100 versions': { ...USUAL, versions: 100 },
};
const CLASSIFIED_FILES = 1000;

/** A project whose last class waits for an update. */
async function projectOf({ classes, chips, versions }: typeof USUAL) {
  using project = newProject();
  const compute = new Compute();
  const add = (target) => addChips(project, `Target ${target}`, generatedChips(target, chips, { aspectDeg: 180 }));
  range(classes - 1).forEach(add);
  let version = await updateAndApprove(compute, project);
  while (version < versions - 1) {
    version = await proposeThreshold(compute, project, version, version / 1e4, UNWATCHED);
    approve(project, version, {});
  }
  compute.close();
  add(classes - 1);
  return project.path;
}

const scale: Benchmark = async ({ report }) => {
  const files = writeChips(scratchFolder(), generatedChips(0, CLASSIFIED_FILES, { seed: 2 }));
  for (const [size, counts] of Object.entries(SIZES)) {
    const say = (name, value, unit = 's') => report({ name: `${size}: ${name}`, value, unit });
    const project = await projectOf(counts);
    {
      await using app = await startApp(project);
      const { api } = app;
      await app.until(({ jobs }) => jobs.length > 0);
      say('app scores every chip', await secondsOf(() => app.until(({ jobs }) => jobs.length === 0)));
      say('app plans an update', await medianSeconds(() => api.updates.plan({})));
      let candidate;
      say('app adds a class and evaluates', await secondsOf(async () => (candidate = await api.updates.run({}))));
      say('of which learning', candidate.learnSeconds);
      say('app reviews', await medianSeconds(() => api.models.review(candidate)));
      say('app approves', await secondsOf(() => approveInApp(api, candidate.version)));
      await app.until(({ jobs }) => jobs.length > 0);
      say('app explains a chip, while it scores', await medianSeconds(() => api.chips.explain({ id: 1 })));
      say('app lists the versions', await medianSeconds(() => api.models.list()));
      say('app, peak memory', peakMegabytes(app.pid), 'MB');
    }
    const { seconds, megabytes } = await measured('classify', files, '-p', project);
    say(`classify ${CLASSIFIED_FILES} files, in ${Math.round(megabytes)} MB`, seconds);
    const out = (name) => ['-o', join(scratchFolder(), name), '--overwrite'];
    for (const [command, ...rest] of [['models'], ['report', ...out('r.html')], ['export-model', ...out('m')]])
      say(command, await medianSeconds(() => cliJson(command, ...rest, '-p', project), 3));
  }
};

export default scale;
