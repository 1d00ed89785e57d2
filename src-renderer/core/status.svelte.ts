import { untrack } from 'svelte';
import type { Status } from '../../src-preload/contract/app.ts';
import { addressCallsTo, api } from './api.ts';

/** How long the page stays blank for a host that does not answer. */
const PATIENCE_MS = 8_000;

/** The host's status. Each part is derived apart, so that a job's progress does not disturb readers of the others. */
class HostStatus {
  #latest = $state.raw<Status>();
  readonly #projectListeners: (() => void)[] = [];
  connection = $state<'connecting' | 'open' | 'lost'>('connecting');

  readonly project = $derived(this.#latest?.project ?? null);
  readonly projectPath = $derived(this.project?.path);
  readonly revision = $derived(this.project?.revision);
  readonly jobs = $derived(this.#latest?.jobs ?? []);
  readonly compute = $derived(this.#latest?.compute);
  readonly user = $derived(this.#latest?.user ?? '');

  #show(latest: Status): void {
    const isOther = this.#latest && this.projectPath !== latest.project?.path;
    this.#latest = latest;
    addressCallsTo(this.projectPath);
    if (isOther) for (const listener of this.#projectListeners) listener();
  }

  /** It is called before anything of the other project is drawn. */
  onProjectChange(listener: () => void): void {
    this.#projectListeners.push(listener);
  }

  /** Does not wait for the stream. */
  async catchUp(): Promise<void> {
    this.#show(await api.app.status());
  }

  async follow(): Promise<void> {
    // A late answer still opens the page.
    setTimeout(() => this.connection === 'connecting' && (this.connection = 'lost'), PATIENCE_MS);
    try {
      for await (const latest of await api.app.watch()) {
        this.#show(latest);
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
  let release: (() => void) | undefined;
  status.onProjectChange(() => {
    release?.();
    release = undefined;
  });
  return () => {
    void status.projectPath;
    // Under a root of its own: Svelte does not let a reader depend on state that the reader itself made.
    release ??= $effect.root(() => void (value = untrack(create)));
    return value;
  };
}
