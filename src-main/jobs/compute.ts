import { createBirpc, type BirpcReturn } from 'birpc';
import { fork, type ChildProcess, type Serializable } from 'node:child_process';
import { UserError } from '../errors.ts';
import { tensorflowEnvironment } from '../tensor/environment.ts';
import type { ComputeCalls, OwnerCalls } from './compute-process.ts';
import type { ComputeInput, ComputeName, ComputeResult } from './compute-tasks.ts';
import { entryPath } from './entry.ts';
import { UNWATCHED, type Job } from './job.ts';
import { outcomeOf, valueOf } from './outcome.ts';
import type { Supplier } from './supply.ts';

/** A cancelled task may finish within this time. After it the process is killed, since TensorFlow cannot be interrupted. */
const CANCEL_GRACE_MS = 300;

/** A task is tried again in a new process once, so that one that always crashes does not loop. */
const MAX_CRASHES = 2;

/** A heap that starts small is collected in full again and again, and each time V8 drops code that it has compiled. */
const HEAP_OPTIONS = ['--min-semi-space-size=32', '--initial-old-space-size=256'];

class ProcessEnded extends UserError {
  /** We ended it, to cancel some other task. */
  readonly onPurpose: boolean;

  constructor(cause: string, onPurpose: boolean) {
    super(`The compute process stopped (${cause}). Nothing was changed.`);
    this.onPurpose = onPurpose;
  }
}

interface Running {
  child: ChildProcess;
  calls: BirpcReturn<ComputeCalls, OwnerCalls>;
}

/** Owns the child process that holds TensorFlow. It starts with the first task, and again after it has ended. */
export class Compute {
  #running?: Running;
  #closed = false;
  #nextCallId = 0;
  #sent: Promise<unknown> = Promise.resolve();
  readonly #callers = new Map<number, { job: Job; supplier?: Supplier }>();
  readonly #threads?: number;

  /** TensorFlow takes every core unless it is given a number of `threads`. */
  constructor(threads?: number) {
    this.#threads = threads;
  }

  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  /** Tasks change nothing outside the process, so one that loses its process is simply run again. */
  async run<Name extends ComputeName>(
    name: Name,
    input: ComputeInput<Name>,
    job: Job = UNWATCHED,
    supplier?: Supplier,
  ): Promise<ComputeResult<Name>> {
    for (let crashes = 0; ;) {
      job.signal.throwIfAborted();
      if (this.#closed) throw new UserError('Trihedral is closing.');
      try {
        return (await this.#attempt(name, input, job, supplier)) as ComputeResult<Name>;
      } catch (error) {
        if (!(error instanceof ProcessEnded) || (!error.onPurpose && ++crashes === MAX_CRASHES)) throw error;
      }
    }
  }

  /** Settles once the process has taken all that was sent to it. Long work before that would hold up the sending. */
  sent(): Promise<unknown> {
    return this.#sent;
  }

  /** Loads TensorFlow while the caller does other work. A failure is left for the first real task to report. */
  warmUp(): void {
    this.run('device', undefined).catch(() => undefined);
  }

  close(): void {
    this.#closed = true;
    this.#running?.child.kill('SIGKILL');
  }

  #attempt(name: ComputeName, input: unknown, job: Job, supplier?: Supplier): Promise<unknown> {
    const { child, calls } = (this.#running ??= this.#start());
    const callId = this.#nextCallId++;
    this.#callers.set(callId, { job, supplier });
    return new Promise((resolve, reject) => {
      let killer: NodeJS.Timeout | undefined;
      const cancel = (): void => {
        killer = setTimeout(() => child.kill('SIGKILL'), CANCEL_GRACE_MS);
        this.#callers.delete(callId);
        reject(job.signal.reason as Error);
      };
      job.signal.addEventListener('abort', cancel);
      void calls
        .run(callId, name, input)
        .then(valueOf)
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(killer);
          job.signal.removeEventListener('abort', cancel);
          this.#callers.delete(callId);
        });
    });
  }

  #start(): Running {
    const child = fork(entryPath('compute-process'), {
      env: {
        ...process.env,
        ...tensorflowEnvironment(),
        ...(this.#threads && { TF_NUM_INTRAOP_THREADS: `${this.#threads}` }),
      },
      execArgv: HEAP_OPTIONS,
      serialization: 'advanced',
      // TensorFlow's own messages are of use only as the cause of a crash.
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const calls = createBirpc<ComputeCalls, OwnerCalls>(
      {
        report: (callId, ...progress) => this.#callers.get(callId)?.job.report(...progress),
        supply: (callId, kind, wanted) =>
          outcomeOf<unknown>(() => {
            const supply = this.#callers.get(callId)?.supplier?.[kind];
            if (!supply) throw new Error('The task was cancelled, or was given no supplier.');
            return supply(wanted as never);
          }),
      },
      {
        // A failed send means that the process has ended, which is dealt with below.
        post: (message: Serializable) => void (this.#sent = new Promise((resolve) => child.send(message, resolve))),
        on: (listener) => child.on('message', listener),
        timeout: -1,
      },
    );
    let lastWords = '';
    child.stderr?.on('data', (text: Buffer) => (lastWords = text.toString().trim().slice(-300)));
    const ended = (cause: string): void => {
      if (this.#running?.child === child) this.#running = undefined;
      const error = new ProcessEnded(cause, child.killed);
      calls.$close(error);
    };
    child.on('error', (error) => ended(error.message));
    child.on('close', (status, signal) => ended(signal ?? `status ${status}: ${lastWords}`));
    return { child, calls };
  }
}
