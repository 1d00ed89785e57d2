// The page's place is kept in the fragment of its address, so a reload comes back to it. The fragment reaches no host:
// the token before it is left as it is, and Electron's own scheme serves the same file.
import { status } from './status.svelte.ts';

/** A longer value, such as a selection of thousands, rides in the history entry, which a reload also keeps. */
const LONGEST_IN_ADDRESS = 200;

/** Browsers ignore a page that changes its address much more often. */
const INTERVAL_MS = 100;

let fields: Record<string, string | undefined> = {
  ...(history.state as object | null),
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
};
let isDue = false;
let isResting = false;

function write(): void {
  isDue = isResting;
  if (isResting) return;
  const long: typeof fields = {};
  const short: string[] = [];
  for (const [name, text] of Object.entries(fields)) {
    if (text === undefined) continue;
    if (text.length > LONGEST_IN_ADDRESS) long[name] = text;
    else short.push(`${name}=${encodeURIComponent(text)}`);
  }
  history.replaceState(long, '', `#${short.join('&')}`);
  isResting = true;
  setTimeout(() => {
    isResting = false;
    if (isDue) write();
  }, INTERVAL_MS);
}

/** Ids mean nothing in another project. */
function startAfresh(): void {
  fields = { project: status.project?.name };
  queueMicrotask(write);
}

status.onProjectChange(startAfresh);

/** An address can be edited, so a value that is not of the field's kind is passed over. */
function parsed(text: string, initial: unknown): unknown {
  if (typeof initial === 'string') return text;
  try {
    const value: unknown = JSON.parse(text);
    return value?.constructor === (initial?.constructor ?? Number) ? value : initial;
  } catch {
    return initial;
  }
}

/**
 * Starts these fields of some `perProject` state from the address, and keeps the address in step with them.
 * A field that starts undefined holds a number. The names are shared by the whole page.
 */
export function keepInAddress<State extends object>(state: State, names: (keyof State & string)[]): void {
  if (fields.project !== status.project?.name) startAfresh();
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : JSON.stringify(value));
  for (const name of names) {
    const [initial, kept] = [state[name], fields[name]];
    if (kept !== undefined) state[name] = parsed(kept, initial) as typeof initial;
    $effect(() => {
      const text = textOf(state[name]);
      fields[name] = text === textOf(initial) ? undefined : text;
      queueMicrotask(write);
    });
  }
}

// Only the analyst's own edit of the address gets here.
addEventListener('hashchange', () => location.reload());
