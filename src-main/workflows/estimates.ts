// What the shadows in a file's folder, or of its own annotated targets, show of its geometry.
import type { ReadOptions } from '../../src-preload/shared/terms.ts';
import type { ImportItem } from '../imagery/datasets/plan.ts';
import type { WorkerPool } from '../jobs/worker-pool.ts';
import type { TaskInput } from '../jobs/worker-tasks.ts';
import { looksAmong } from '../preprocess/looks.ts';

type Estimate = ImportItem['estimated'];
type Estimator = (path: string) => Promise<Estimate>;

/** Gives a file's estimate. Each look is estimated once, when the first of its files is asked about. */
export function estimatorFor(
  workers: { run(task: 'estimateInLook', look: TaskInput<'estimateInLook'>): Promise<Estimate> },
  items: ImportItem[],
  options?: ReadOptions,
): Estimator {
  const looks = options?.geometry?.rangeDirection === undefined ? looksAmong(items) : [];
  const estimators = new Map<string, () => Promise<Estimate>>();
  for (const look of looks) {
    let estimate: Promise<Estimate> | undefined;
    const estimator = (): Promise<Estimate> => (estimate ??= workers.run('estimateInLook', { ...look, options }));
    for (const path of look.paths) estimators.set(path, estimator);
  }
  return async (path) => estimators.get(path)?.();
}

/** For files that are read a batch at a time. The first need not wait for the folders of the last. */
export async function* estimatedBatches(
  workers: WorkerPool,
  batches: ImportItem[][],
  options: ReadOptions | undefined,
  estimateOf = estimatorFor(workers, batches.flat(), options),
): AsyncGenerator<{ items: ImportItem[]; options?: ReadOptions }> {
  for (const batch of batches) {
    const items = batch.map(async (item) => ({ ...item, estimated: await estimateOf(item.path) }));
    yield { items: await Promise.all(items), options };
  }
}
