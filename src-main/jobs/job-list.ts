import type { RunningJob } from '../../src-preload/contract/app.ts';
import type { Job } from './job.ts';

interface Entry {
  state: RunningJob;
  controller: AbortController;
  ended: Promise<unknown>;
}

/** The jobs that the status bar shows. */
export class JobList {
  readonly #entries = new Map<number, Entry>();
  readonly #onChange: () => void;
  #nextId = 1;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get running(): RunningJob[] {
    return [...this.#entries.values()].map(({ state }) => ({ ...state }));
  }

  async run<Result>(title: string, work: (job: Job) => Promise<Result>, sceneId?: number): Promise<Result> {
    const state: RunningJob = { id: this.#nextId++, title, sceneId, stage: 'Starting' };
    const controller = new AbortController();
    const report: Job['report'] = (stage, fraction, curves) => {
      Object.assign(state, { stage, fraction, curves });
      this.#onChange();
    };
    const ended = work({ signal: controller.signal, report });
    this.#entries.set(state.id, { state, controller, ended });
    this.#onChange();
    try {
      return await ended;
    } finally {
      this.#entries.delete(state.id);
      this.#onChange();
    }
  }

  /** Cancels the scene's jobs, and does this work once they have stopped. */
  takeOver<Result>(title: string, work: (job: Job) => Promise<Result>, sceneId: number): Promise<Result> {
    const stopped = this.cancelAll((job) => job.sceneId === sceneId);
    const afterThem = async (job: Job): Promise<Result> => {
      await stopped;
      job.signal.throwIfAborted();
      return work(job);
    };
    return this.run(title, afterThem, sceneId);
  }

  cancel(id: number): void {
    this.#entries.get(id)?.controller.abort();
  }

  /** Resolves when they have all stopped. */
  async cancelAll(which: (job: RunningJob) => boolean = () => true): Promise<void> {
    const entries = [...this.#entries.values()].filter(({ state }) => which(state));
    for (const { controller } of entries) controller.abort();
    await Promise.allSettled(entries.map(({ ended }) => ended));
  }
}
