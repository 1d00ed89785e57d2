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

  cancel(id: number): void {
    this.#entries.get(id)?.controller.abort();
  }

  /** Resolves when they have all stopped. */
  async cancelAll(): Promise<void> {
    const entries = [...this.#entries.values()];
    for (const { controller } of entries) controller.abort();
    await Promise.allSettled(entries.map(({ ended }) => ended));
  }
}
