import { availableParallelism } from 'node:os';
import { Compute } from './compute.ts';
import { WorkerPool } from './worker-pool.ts';

/** Everything that computes off the main thread. Nothing is started until it is used. */
export class Engines implements AsyncDisposable {
  readonly compute: Compute;
  readonly workers: WorkerPool;

  /** For files that are scored as they are read. Each side has half of the cores, since spare threads only wait or warm up. */
  static inTandem(): Engines {
    const half = Math.ceil(availableParallelism() / 2);
    return new Engines(half, half);
  }

  constructor(maxThreads?: number, computeThreads?: number) {
    this.compute = new Compute(computeThreads);
    this.workers = new WorkerPool(maxThreads);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.compute.close();
    await this.workers.close();
  }
}
