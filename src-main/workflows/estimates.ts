import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import { looksAmong } from '../preprocess/looks.ts';
import type { ImportItem } from '../imagery/datasets/plan.ts';
import type { Job } from '../jobs/job.ts';
import type { WorkerPool } from '../jobs/worker-pool.ts';

/** Gives each file what the shadows in its folder, or of its own annotated targets, show of its geometry. */
export async function withEstimates(
  workers: WorkerPool,
  items: ImportItem[],
  options: ReadOptions | undefined,
  job: Job,
): Promise<ImportItem[]> {
  const looks = options?.geometry?.rangeDirection === undefined ? looksAmong(items) : [];
  const estimates = new Map<string, ImportItem['estimated']>();
  let done = 0;
  for await (const estimated of workers.map(
    'estimateInLook',
    looks.map((look) => ({ ...look, options })),
    job.signal,
  )) {
    for (const path of looks[done].paths) estimates.set(path, estimated);
    job.report('Looking at shadows', ++done / looks.length);
  }
  return items.map((item) => ({ ...item, estimated: estimates.get(item.path) }));
}
