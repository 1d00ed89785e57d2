import { SvelteMap } from 'svelte/reactivity';
import type { ChipSummary, GreyImage } from '../../src-preload/contract/chips.ts';
import { api } from '../core/api.ts';
import { perProject } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';

/** Several screens of the smallest tiles on a large display: some tens of megabytes. */
const MOST_KEPT = 6000;
/** A usual window in one call, yet few enough that a jump of the scroll bar never waits long behind other chips. */
const BATCH = 128;
/** A whole chip may hold a million pixels. */
const MOST_PICTURES = 16;

/** Values by chip id, fetched one batch at a time, always for the chips that are wanted now. */
class BatchedCache<T> {
  readonly #held = new SvelteMap<number, { value: T | undefined; revision: unknown }>();
  readonly #fetch: (ids: number[]) => Promise<(T | undefined)[]>;
  readonly #mostKept: number;
  #wanted = { ids: [] as number[], revision: undefined as unknown };
  #busy = false;

  constructor(fetch: (ids: number[]) => Promise<(T | undefined)[]>, mostKept = MOST_KEPT) {
    this.#fetch = fetch;
    this.#mostKept = mostKept;
  }

  get(id: number): T | undefined {
    return this.#held.get(id)?.value;
  }

  /** A value from another revision is fetched again, and is shown until the new one comes. */
  want(ids: number[], revision?: number): void {
    this.#wanted = { ids, revision };
    if (this.#busy) return;
    this.#busy = true;
    queueMicrotask(() => void attempt(() => this.#fill()));
  }

  /** Fetches as many from the start of another list as are wanted of the present one. */
  async prepare(ids: number[], revision?: number): Promise<void> {
    const missing = this.#missing({ ids: ids.slice(0, this.#wanted.ids.length), revision });
    if (missing.length > 0) await this.#load(missing, revision);
  }

  async #load(ids: number[], revision: unknown): Promise<void> {
    const values = await this.#fetch(ids);
    ids.forEach((id, index) => this.#held.set(id, { value: values[index], revision }));
  }

  #missing({ ids, revision } = this.#wanted): number[] {
    return ids.filter((id) => !this.#held.has(id) || this.#held.get(id)?.revision !== revision).slice(0, BATCH);
  }

  async #fill(): Promise<void> {
    try {
      for (let ids = this.#missing(); ids.length > 0; ids = this.#missing()) {
        await this.#load(ids, this.#wanted.revision);
        for (const oldest of this.#held.keys()) {
          if (this.#held.size <= this.#mostKept + this.#wanted.ids.length) break;
          if (!this.#wanted.ids.includes(oldest)) this.#held.delete(oldest);
        }
      }
    } finally {
      this.#busy = false;
    }
  }
}

async function summariesOf(ids: number[]): Promise<(ChipSummary | undefined)[]> {
  const found = await api.chips.summaries({ ids });
  return ids.map((id) => found.find((summary) => summary.id === id));
}

const picturesOf = (ids: number[]): Promise<GreyImage[]> =>
  Promise.all(ids.map(async (id) => (await api.chips.details({ id })).image));

export const pictures = perProject(() => new BatchedCache(picturesOf, MOST_PICTURES));
export const thumbnails = perProject(() => new BatchedCache<GreyImage>((ids) => api.chips.thumbnails({ ids })));
export const summaries = perProject(() => new BatchedCache(summariesOf));
