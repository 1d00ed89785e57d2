import { getAbortSignal, untrack } from 'svelte';
import { status } from './status.svelte.ts';
import { messageOf } from './toasts.svelte.ts';

export interface Query<T> {
  /** The last answer. It stays in place while a newer one is on its way. */
  readonly value: T | undefined;
  readonly error: string | undefined;
  readonly loading: boolean;
}

/**
 * Runs `ask` now, and again whenever the project changes or state that `ask` reads before its first await does.
 * An answer that a newer question has overtaken is dropped. `ask` returns undefined while there is nothing to ask.
 */
export function query<T>(ask: () => Promise<T> | undefined): Query<T> {
  let value = $state.raw<T>();
  let error = $state<string>();
  let loading = $state(true);

  // A running job changes the project many times a second. One question at a time follows it, however slow.
  // It waits a turn, so that the few chips in view are refreshed ahead of the lists and counts of all.
  let followed = $state(untrack(() => status.revision));
  $effect(() => {
    const revision = loading ? followed : status.revision;
    const timer = setTimeout(() => (followed = revision));
    return () => clearTimeout(timer);
  });

  $effect(() => {
    void [status.projectPath, followed];
    let current = true;
    const settle = (answer?: T, failure?: string): void => {
      if (current) [value, error, loading] = [answer, failure, false];
    };
    loading = true;
    Promise.resolve(ask()).then(settle, (failure) => settle(undefined, messageOf(failure)));
    return () => (current = false);
  });

  return {
    get value() {
      return value;
    },
    get error() {
      return error;
    },
    get loading() {
      return loading;
    },
  };
}

/** Longer than a held key's repeat, and too short to notice. */
const PAUSE_MS = 60;

/** Inside a query: asks only once the question has stood for a moment, so that a held key queues no costly work. */
export async function afterPause<T>(ask: () => Promise<T>): Promise<T> {
  const overtaken = getAbortSignal();
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  overtaken.throwIfAborted();
  return ask();
}
