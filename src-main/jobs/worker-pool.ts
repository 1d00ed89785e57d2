import { addAbortListener } from 'node:events';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { pMapIterable } from 'p-map';
import { Tinypool } from 'tinypool';
import { entryPath } from './entry.ts';
import { valueOf, type Outcome } from './outcome.ts';
import type { TaskInput, TaskName, TaskResult } from './worker-tasks.ts';

/** Each thread has its own heap and decoders, so more than this would cost memory for little gain. */
const MAX_THREADS = 8;

/** Runs worker tasks on threads, which start when the first one is asked for. */
export class WorkerPool {
  readonly size: number;
  #threads?: Tinypool;

  constructor(maxThreads = Infinity) {
    this.size = Math.min(availableParallelism(), maxThreads, MAX_THREADS);
  }

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
    this.#threads ??= new Tinypool({
      filename: pathToFileURL(entryPath('worker-thread')).href,
      minThreads: this.size,
      maxThreads: this.size,
      // Otherwise an idle thread blocks, and the timers that close its files never fire.
      useAtomics: false,
    });
    return valueOf((await this.#threads.run({ name, input })) as Outcome<TaskResult<Name>>);
  }

  /** Results in the order of their inputs. Only a few are under way at a time, so memory stays flat and cancel is prompt. */
  map<Name extends TaskName>(
    name: Name,
    inputs: Iterable<TaskInput<Name>> | AsyncIterable<TaskInput<Name>>,
    signal?: AbortSignal,
  ): AsyncIterable<TaskResult<Name>> {
    const runOne = (input: TaskInput<Name>): Promise<TaskResult<Name>> => {
      signal?.throwIfAborted();
      return new Promise((resolve, reject) => {
        // One task may be long, as where it unpacks a zip. It is left to finish, but is not waited for.
        const listener = signal && addAbortListener(signal, () => reject(signal.reason as Error));
        void this.run(name, input)
          .then(resolve, reject)
          .finally(() => listener?.[Symbol.dispose]());
      });
    };
    return pMapIterable(inputs, runOne, { concurrency: this.size + 1, backpressure: 2 * this.size + 1 });
  }

  async close(): Promise<void> {
    await this.#threads?.destroy();
  }
}
