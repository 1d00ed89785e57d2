// Checking a project, and backing it up.
import { chmodSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ProjectCheck } from '../../../src-preload/contract/app.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { saveNewFile } from '../../save-file.ts';
import { Damaged } from '../../store/damage.ts';
import { Project } from '../../store/project.ts';
import { lossOf } from '../scenes/identity.ts';
import { mapInTurns } from '../turns.ts';

const REPORTED_READS = 256;

/** Reads all that the file holds, each part through the checks that it always has. */
async function findDamage(workers: WorkerPool, project: Project, job: Job): Promise<Omit<ProjectCheck, 'lostScenes'>> {
  const damage = new Set<string>();
  const tried = <Result>(read: () => Result): Result | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      return void damage.add(error.finding);
    }
  };
  const { areas, chips, versions, groups, scatterers } = project;
  const stored = tried(() => chips.stored()) ?? [];
  const models = tried(() => versions.all()) ?? [];
  const reads = [
    ...(tried(() => versions.recordHashes()) ?? []).map((hash) => () => versions.learned(hash).data()),
    ...models.map((version) => () => versions.model(version)),
    ...stored.map((hash) => () => chips.pixels(hash)),
    ...(tried(() => areas.all()) ?? []).map(
      ({ id }) =>
        () =>
          areas.shape(id),
    ),
    ...(tried(() => groups.describedIds()) ?? []).map((id) => () => groups.texture(id)),
    ...(tried(() => scatterers.fittedIds()) ?? []).map((id) => () => scatterers.map(id)),
  ];
  await mapInTurns(reads, (read, index) => {
    job.signal.throwIfAborted();
    if (index % REPORTED_READS === 0) job.report('Checking models and pixels', index / reads.length);
    tried<unknown>(read);
  });
  job.report('Checking tables');
  for (const finding of await workers.run('structuralDamage', project.path)) damage.add(finding);
  job.signal.throwIfAborted();
  return { chips: stored.length, versions: models.length, damage: [...damage] };
}

/** A scene that has gone or changed is named, but is no damage: the project keeps its chips and labels. */
export async function checkProject(workers: WorkerPool, project: Project, job: Job): Promise<ProjectCheck> {
  const found = await findDamage(workers, project, job);
  const scenes = project.scenes.list();
  const lostScenes = [];
  for (const [index, { id, path }] of scenes.entries()) {
    job.signal.throwIfAborted();
    job.report('Checking scenes', index / scenes.length);
    const state = await lossOf(project.scenes.get(id));
    if (state) lostScenes.push({ path, state });
  }
  return { ...found, lostScenes };
}

/** Checks a file without changing it. One that is too damaged to open is a finding like any other. */
export async function checkFile(workers: WorkerPool, path: string, job: Job, isChecked = false): Promise<ProjectCheck> {
  try {
    using project = new Project(path, { readOnly: true, isChecked });
    return await checkProject(workers, project, job);
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    return { chips: 0, versions: 0, damage: [error.finding], lostScenes: [] };
  }
}

/** Copies the project as it stands at one moment, while work goes on, and checks the copy. Even a damaged one is kept. */
export function backUp(workers: WorkerPool, project: Project, path: string, job: Job): Promise<ProjectCheck> {
  return saveNewFile(resolve(path), async (aside) => {
    await project.copyTo(aside, (fraction) => {
      job.signal.throwIfAborted();
      job.report('Copying', fraction);
    });
    chmodSync(aside, statSync(project.path).mode | 0o600);
    // Its original passed the check on opening, and a thread is about to make a deeper one.
    return checkFile(workers, aside, job, true);
  });
}
