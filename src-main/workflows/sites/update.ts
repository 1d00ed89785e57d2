// Brings what is kept of a site up to date with its targets. Each part is saved as it is done, so it resumes by itself.
import { pairs } from 'd3-array';
import pMap from 'p-map';
import type { SiteOverview } from '../../../src-preload/contract/sites.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { scoreScene } from '../scenes/detections.ts';
import { lossOf } from '../scenes/identity.ts';
import { placeScenes } from '../scenes/place.ts';
import { carryClutter } from './clutter.ts';
import { comparePasses, isCompared } from './compare.ts';
import { siteOverview } from './overview.ts';

/** The consecutive passes whose comparison is missing or out of date. */
export function uncompared(project: Project, siteId: number): [fromId: number, toId: number][] {
  return pairs(project.sites.passes(siteId).map(({ id }) => id)).filter((pair) => !isCompared(project, ...pair));
}

async function compareAll(workers: WorkerPool, project: Project, siteId: number, job: Job): Promise<void> {
  const waiting = uncompared(project, siteId);
  let done = 0;
  const compareOne = async (pair: [number, number]): Promise<void> => {
    if (job.signal.aborted) return;
    await comparePasses(workers, project, ...pair);
    job.report('Comparing passes', ++done / waiting.length);
  };
  await pMap(waiting, compareOne, { concurrency: workers.size });
  job.signal.throwIfAborted();
}

function keepCounts(project: Project, siteId: number): void {
  const stale = project.scenes
    .read(project.sites.sceneIds(siteId), ['counted'])
    .map(({ id, counted }) => ({ id, was: counted?.basis, basis: project.passes.state(id).basis }))
    .filter(({ was, basis }) => was !== basis);
  if (stale.length === 0) return;
  project.transaction(() => {
    for (const { id, basis } of stale)
      project.scenes.write([id], { counted: { basis, counts: project.passes.counts(id) } });
  });
}

export async function updateSite(workers: WorkerPool, project: Project, siteId: number, job: Job): Promise<void> {
  const members = new Set(project.sites.sceneIds(siteId));
  await placeScenes(
    workers,
    project,
    job,
    project.scenes.unplaced().filter((id) => members.has(id)),
  );
  keepCounts(project, siteId);
  await compareAll(workers, project, siteId, job);
  await carryClutter(project, siteId, job.signal);
  // Dismissing moves no pass, so this second round reads little, and calls for no third.
  await compareAll(workers, project, siteId, job);
  keepCounts(project, siteId);
}

/** For a report: the live model first answers for the targets that it has not seen, where their files are at hand. */
export async function nameAndUpdateSite(
  engines: Engines,
  project: Project,
  id: number,
  job: Job,
): Promise<SiteOverview> {
  for (const pass of siteOverview(project, id).passes) {
    if (pass.counts.some(({ unscored }) => unscored > 0) && !(await lossOf(project.scenes.get(pass.id))))
      await scoreScene(engines, project, pass.id, job);
  }
  await updateSite(engines.workers, project, id, job);
  return siteOverview(project, id);
}
