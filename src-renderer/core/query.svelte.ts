// The one way in which the page reads from the host and keeps what it read current.
import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import { status } from './status.svelte.ts';
import { messageOf } from './toasts.svelte.ts';

export interface Query<T> {
  /** The last answer. It stays in place while a newer one is on its way. */
  readonly value: T | undefined;
  readonly error: string | undefined;
  readonly loading: boolean;
  /** Asks again, and resolves once the answer is in place. */
  refresh(this: void): Promise<void>;
}

/** What can put an answer out of date, beside its own inputs. Reading one subscribes to it. */
const SOURCES = {
  project: () => revisionATurnLater,
  /** Files are moved and overwritten while the analyst is in another window. */
  files: () => returnsToWindow,
  nothing: () => undefined,
};

let returnsToWindow = $state(0);
addEventListener('focus', () => returnsToWindow++);

// The few values in view, which `Batches` asks for at once, are refreshed ahead of the lists and counts of all.
let revisionATurnLater = $state<number>();
$effect.root(() => {
  $effect(() => {
    const { revision } = status;
    setTimeout(() => (revisionATurnLater = revision));
  });
});

/**
 * Runs `ask` now, and again when what it `follows` changes, or state that it reads before its first await does.
 * One question is out at a time, and the next is always the latest, so no job or held key builds a queue.
 * `ask` is given the last answer, and returns undefined while there is nothing to ask.
 */
export function query<T>(
  ask: (last: T | undefined) => Promise<T> | undefined,
  { follows = 'project' }: { follows?: keyof typeof SOURCES } = {},
): Query<T> {
  let outcome = $state.raw<{ value?: T; error?: string }>({});
  let out = $state(false);
  let refreshes = $state.raw<(() => void)[]>([]);

  // A derived value is worked out only when it is read, which the effect does only while no question is out.
  const question = $derived.by(() => {
    void [status.projectPath, SOURCES[follows]()];
    const answer = Promise.resolve(ask(untrack(() => outcome.value))).then(
      (value) => ({ value }),
      (failure) => ({ error: messageOf(failure) }),
    );
    return { answer, waiting: refreshes };
  });

  let answered = $state.raw<typeof question>();
  $effect(() => {
    if (out || question === answered) return;
    const asked = question;
    out = true;
    void asked.answer.then((answer) => {
      [outcome, answered, out] = [answer, asked, false];
      for (const resolve of asked.waiting.splice(0)) resolve();
    });
  });
  $effect(() => () => refreshes.forEach((resolve) => resolve()));

  const value = $derived(outcome.value);
  const error = $derived(outcome.error);
  return {
    get value() {
      return value;
    },
    get error() {
      return error;
    },
    get loading() {
      return out || !answered;
    },
    refresh: () => new Promise((resolve) => (refreshes = [...refreshes, resolve])),
  };
}

/** Too short to notice. */
const PAUSE_MS = 60;

/** Inside a query that reads the whole project: lets those that draw the screen go first. */
export async function afterPause<T>(ask: () => Promise<T>): Promise<T> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  return ask();
}

interface BatchOptions<Key> {
  /** The most keys in one call. */
  size: number;
  /** The most values that are kept beside those that are wanted. */
  kept: number;
  /** A value from before its last change is fetched again, and is shown until the new one comes. */
  stamp?: (key: Key) => unknown;
}

/** A query for each of many keys, asked a batch at a time, always for the keys that are wanted now. */
export class Batches<Key, T> {
  readonly #held = new SvelteMap<Key, { value: T | undefined; stamp: unknown }>();
  readonly #fetch: (keys: Key[]) => Promise<(T | undefined)[]>;
  readonly #options: BatchOptions<Key>;
  #wanted = $state.raw<Key[]>([]);
  readonly query: Query<void>;

  constructor(fetch: (keys: Key[]) => Promise<(T | undefined)[]>, options: BatchOptions<Key>) {
    [this.#fetch, this.#options] = [fetch, options];
    this.query = query(() => this.#load(this.#wanted), { follows: 'nothing' });
  }

  get(key: Key): T | undefined {
    return this.#held.get(key)?.value;
  }

  want(keys: Key[]): void {
    this.#wanted = keys;
  }

  /** Fetches as many from the start of another list as are wanted of the present one. */
  prepare(keys: Key[]): Promise<void> {
    return this.#load(keys.slice(0, this.#wanted.length));
  }

  async #load(keys: Key[]): Promise<void> {
    const { size, stamp = () => undefined } = this.#options;
    const batch = keys
      .filter((key) => !this.#held.has(key) || this.#held.get(key)?.stamp !== stamp(key))
      .slice(0, size);
    if (batch.length === 0) return;
    const stamps = batch.map(stamp);
    const values = await this.#fetch(batch);
    batch.forEach((key, index) => this.#held.set(key, { value: values[index], stamp: stamps[index] }));
    for (const oldest of this.#held.keys()) {
      if (this.#held.size <= this.#options.kept + this.#wanted.length) break;
      if (!this.#wanted.includes(oldest)) this.#held.delete(oldest);
    }
  }
}
