// Runs experiments in the compute process, and keeps what they make beside the checkpoints, in the user's cache.
import type { Shelf } from '../evaluation/experiments/archive.ts';
import { runExperiments, type ExperimentRequest, type Experiments } from '../evaluation/experiments/run.ts';
import { discardCheckpoint, readCheckpoint, writeCheckpoint } from './checkpoints.ts';
import { trainShared } from './shared-training.ts';
import type { Job } from './job.ts';

export function experiment(request: ExperimentRequest, report: Job['report']): Promise<Experiments> {
  const shelf: Shelf = {
    read: (key) => readCheckpoint(key)?.state,
    write: (key, state) => writeCheckpoint(key, { state, seconds: 0 }),
    async train(key, training) {
      if (request.fresh) discardCheckpoint(key);
      const { data } = await trainShared({ key, ...training }, report);
      discardCheckpoint(key);
      return data;
    },
  };
  return runExperiments(request, shelf, report);
}
