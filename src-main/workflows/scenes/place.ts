import { UserError } from '../../errors.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { lossOf } from './identity.ts';

const SAVED_TOGETHER = 50;

/** Reads the time and place of the scenes that format 1 kept without them. One whose file is away is left for later. */
export async function placeScenes(
  workers: WorkerPool,
  project: Project,
  job: Job,
  ids = project.scenes.unplaced(),
): Promise<void> {
  let done = 0;
  for (const batch of batchesOf(ids, SAVED_TOGETHER)) {
    const placed = new Map<number, object>();
    for (const scene of project.scenes.read(batch, ['path', 'options', 'fingerprint', 'checksum', 'fileState'])) {
      job.signal.throwIfAborted();
      job.report('Reading the times of scenes', done++ / ids.length);
      try {
        if (await lossOf(scene)) continue;
        placed.set(scene.id, await workers.run('readTimeAndPlace', { path: scene.path, options: scene.options }));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }
    job.signal.throwIfAborted();
    if (placed.size > 0) project.transaction(() => placed.forEach((found, id) => project.scenes.write([id], found)));
  }
}
