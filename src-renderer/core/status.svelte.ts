import type { Status } from '../../src-preload/contract/app.ts';
import { api } from './api.ts';

/** The host's status. Each part is derived apart, so that a job's progress does not disturb readers of the others. */
class HostStatus {
  #latest = $state.raw<Status>();
  connection = $state<'connecting' | 'open' | 'lost'>('connecting');

  readonly project = $derived(this.#latest?.project ?? null);
  readonly projectPath = $derived(this.project?.path);
  readonly revision = $derived(this.project?.revision);
  readonly jobs = $derived(this.#latest?.jobs ?? []);
  readonly compute = $derived(this.#latest?.compute);
  readonly user = $derived(this.#latest?.user ?? '');

  async follow(): Promise<void> {
    try {
      for await (const latest of await api.app.watch()) {
        this.#latest = latest;
        this.connection = 'open';
      }
    } catch {
      // However the stream ends, the host is gone.
    }
    this.connection = 'lost';
  }
}

export const status = new HostStatus();

/** State that outlives a visit to its workspace, and is made afresh for each project. */
export function perProject<T>(create: () => T): () => T {
  let value: T;
  let held: { path: string | undefined; release: () => void } | undefined;
  return () => {
    const path = status.projectPath;
    if (!held || held.path !== path) {
      held?.release();
      // Under a root of its own: Svelte does not let a reader depend on state that the reader itself made.
      held = { path, release: $effect.root(() => void (value = create())) };
    }
    return value;
  };
}
