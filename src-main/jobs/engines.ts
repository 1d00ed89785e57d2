import { Compute } from './compute.ts';
import { WorkerPool } from './worker-pool.ts';

/** Everything that computes off the main thread. Nothing is started until it is used. */
export class Engines implements AsyncDisposable {
  readonly compute = new Compute();
  readonly workers: WorkerPool;

  constructor(maxThreads?: number) {
    this.workers = new WorkerPool(maxThreads);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.compute.close();
    await this.workers.close();
  }
}
