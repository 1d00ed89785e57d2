// A project of simulated imagery in which the whole loop can be tried.
import { range } from 'd3-array';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import { KNOWN_TYPES, NEW_TYPE, SCENES, SITE_NAME } from '../../scattering/simulator/demo-layout.ts';
import { SIMULATED_GEOMETRY } from '../../scattering/simulator/simulate.ts';
import { Project } from '../../store/project.ts';
import { approve } from '../models/decide.ts';
import { addScenes } from '../imports/import.ts';
import { decided } from '../labels/commands.ts';
import { groupChips } from '../labels/group-chips.ts';
import { commit } from '../labels/steps.ts';
import { planUpdate } from '../models/update-plan.ts';
import { runUpdate } from '../models/update.ts';

export const DEMO_NAME = 'Simulated demo';

/** One every five degrees of heading. */
const CHIPS_PER_TYPE = 72;

async function addKnownTypes({ workers }: Engines, project: Project, job: Job): Promise<void> {
  const requests = range(KNOWN_TYPES.length).map((type) => ({ type, count: CHIPS_PER_TYPE, seed: type + 2 }));
  let done = 0;
  for await (const chips of workers.map('simulateChips', requests, job.signal)) {
    const { name } = KNOWN_TYPES[done];
    project.transaction(() => {
      const label = decided('labelled', project.classes.ensure(name), 'imported');
      const targets = chips.map(({ chip, hash }, index) => {
        const place = { source: `Simulated ${name} ${index + 1}`, box: [0, 0, chip.width, chip.height] satisfies Box };
        const id = project.targets.stage({
          origin: 'imported',
          ...place,
          ...label,
          ...project.chips.store(chip, hash),
        });
        return { id, removed: 0 as const };
      });
      commit(project, { deeds: [['Import', `${chips.length} simulated chips of ${name}`]], edits: { targets } });
    });
    job.report('Simulating', ++done / requests.length);
  }
}

async function fill(engines: Engines, project: Project, scenePaths: string[], job: Job): Promise<void> {
  engines.compute.warmUp();
  await addKnownTypes(engines, project, stepOf(job, 'Simulating vehicles', 0, 2));
  await groupChips(engines.workers, project, { ...job, report: () => undefined });
  // The scenes are simulated while the model is learned.
  const [tiffs, version] = await Promise.all([
    Array.fromAsync(engines.workers.map('simulateScene', SCENES, job.signal)),
    runUpdate(engines.compute, project, planUpdate(project, {}), stepOf(job, 'Learning', 1, 2)),
  ]);
  for (const [index, path] of scenePaths.entries()) await writeFile(path, tiffs[index]);
  const request = { paths: scenePaths, site: SITE_NAME, options: { geometry: SIMULATED_GEOMETRY } };
  const { ids, rejected } = await addScenes(engines.workers, project, request, { ...job, report: () => undefined });
  if (rejected.length > 0) throw new UserError(rejected[0].reason);
  project.transaction(() => {
    approve(project, version, { by: 'Trihedral', reason: 'The first model of the simulated demo' });
    ids.forEach((id, index) => project.scenes.write([id], { givenTime: SCENES[index].time }));
    // The analyst's undo stops at the demo as it was given.
    project.steps.clear();
    project.demo.mark(ids, version, NEW_TYPE.name);
  });
}

/** For a file beside the project. */
export function freePathFor(projectPath: string, title: string, extension = 'tif'): string {
  const { dir, name } = parse(projectPath);
  let free = join(dir, `${title} (${name}).${extension}`);
  for (let number = 2; existsSync(free); number++) free = join(dir, `${title} (${name} ${number}).${extension}`);
  return free;
}

/** Makes the project, with its scenes beside it. No file is replaced, and none is left if it fails or is cancelled. */
export async function createDemo(engines: Engines, path: string, job: Job): Promise<void> {
  if (existsSync(path)) throw new UserError(`${path} exists already. Choose another name for the demo.`);
  const scenePaths = SCENES.map(({ name }) => freePathFor(path, name));
  const project = new Project(path, { create: true });
  try {
    await fill(engines, project, scenePaths, job).finally(() => project[Symbol.dispose]());
  } catch (error) {
    await Promise.all([path, ...scenePaths].map((made) => rm(made, { force: true })));
    throw error;
  }
}
