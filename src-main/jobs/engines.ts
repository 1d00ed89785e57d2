import { availableParallelism } from 'node:os';
import { Compute } from './compute.ts';
import { WorkerPool } from './worker-pool.ts';

/** Threads beyond these only wait or warm up, where reading and scoring in small batches go on side by side. */
export const HALF_OF_CORES = Math.ceil(availableParallelism() / 2);

/** Everything that computes off the main thread. Nothing is started until it is used. */
export class Engines implements AsyncDisposable {
  readonly compute: Compute;
  readonly workers: WorkerPool;

  constructor(maxThreads?: number, computeThreads?: number) {
    this.compute = new Compute(computeThreads);
    this.workers = new WorkerPool(maxThreads);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.compute.close();
    await this.workers.close();
  }
}
