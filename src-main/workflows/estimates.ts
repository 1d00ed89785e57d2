import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import { looksAmong, type Look } from '../preprocess/looks.ts';
import type { ImportItem } from '../imagery/datasets/plan.ts';
import type { Job } from '../jobs/job.ts';
import type { WorkerPool } from '../jobs/worker-pool.ts';

type Estimate = ImportItem['estimated'];

const looksToEstimate = (items: ImportItem[], options?: ReadOptions): Look[] =>
  options?.geometry?.rangeDirection === undefined ? looksAmong(items) : [];

/** Gives each file what the shadows in its folder, or of its own annotated targets, show of its geometry. */
export async function withEstimates(
  workers: WorkerPool,
  items: ImportItem[],
  options: ReadOptions | undefined,
  job: Job,
): Promise<ImportItem[]> {
  const looks = looksToEstimate(items, options);
  const estimates = new Map<string, Estimate>();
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

/** The same for files that are read a batch at a time. The first need not wait for the folders of the last. */
export async function* estimatedBatches(
  workers: WorkerPool,
  batches: ImportItem[][],
  options: ReadOptions | undefined,
): AsyncGenerator<{ items: ImportItem[]; options?: ReadOptions }> {
  const estimators = new Map(
    looksToEstimate(batches.flat(), options).flatMap((look) => {
      let estimate: Promise<Estimate> | undefined;
      const estimator = (): Promise<Estimate> => (estimate ??= workers.run('estimateInLook', { ...look, options }));
      return look.paths.map((path) => [path, estimator]);
    }),
  );
  for (const batch of batches) {
    const items = batch.map(async (item) => ({ ...item, estimated: await estimators.get(item.path)?.() }));
    yield { items: await Promise.all(items), options };
  }
}
