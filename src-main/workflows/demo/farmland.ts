// The demo's second part: scenes with clutter, in which the CFAR is not enough.
import { rm } from 'node:fs/promises';
import { UserError } from '../../errors.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import { saveFile } from '../../save-file.ts';
import { farmland } from '../../scattering/simulator/farmland.ts';
import { SIMULATED_GEOMETRY } from '../../scattering/simulator/simulate.ts';
import type { Project } from '../../store/project.ts';
import { bringIn } from '../imports/import.ts';
import { freePathFor } from './demo.ts';

/** Those with a role come with their vehicles boxed, as if a colleague had surveyed them. The last is there to be searched. */
export const FARMS = [
  { name: 'Surveyed farm 1', seed: 0.11, role: 'train' },
  { name: 'Surveyed farm 2', seed: 0.23, role: 'train' },
  { name: 'Surveyed farm 3', seed: 0.37, role: 'train' },
  { name: 'Surveyed farm 4', seed: 0.41, role: 'test' },
  { name: 'Day 3', seed: 0.59, role: undefined },
] as const;

/** Adds them beside the project in one step, and returns the id of the one to search. */
export async function addFarmland({ workers }: Engines, project: Project, job: Job): Promise<number> {
  if (!project.demo.isSimulated()) throw new UserError('Simulated scenes are added only to the demo.');
  const items = FARMS.map(({ name, seed, role }) => ({
    path: freePathFor(project.path, name),
    role,
    objects: role ? farmland(seed).targets : [],
    isComplete: role !== undefined,
  }));
  const paths = items.map(({ path }) => path);
  try {
    let done = 0;
    for await (const tiff of workers.map(
      'simulateFarmland',
      FARMS.map(({ seed }) => seed),
      job.signal,
    )) {
      await saveFile(paths[done], Buffer.from(tiff));
      job.report('Simulating', ++done / paths.length);
    }
    const request = { paths, options: { geometry: SIMULATED_GEOMETRY } };
    const { ids, rejected } = await bringIn(workers, project, { items, rejected: [] }, request, job);
    if (rejected.length > 0) throw new UserError(rejected[0].reason);
    project.transaction(() => project.demo.markFarmland(ids.at(-1)!));
    return ids.at(-1)!;
  } catch (error) {
    await Promise.all(paths.map((path) => rm(path, { force: true })));
    throw error;
  }
}
