import { getContext, setContext, untrack } from 'svelte';
import { matchKeybindingPress, parseKeybinding } from 'tinykeys';
import { inTurn } from './input.ts';

export interface Shortcut {
  /** In the notation of tinykeys: `n`, `$mod+z`, `[Shift]+ArrowUp`, `Digit1`. Any one of several. */
  keys: string | string[];
  title: string;
  /** How the keys are listed, where their notation would not do. */
  shown?: string;
  /** While this is false, the key is left to others. */
  when?: () => boolean;
  /** Holding the key repeats it. That suits moving and zooming, and never a decision. */
  repeats?: true;
  run: (event: KeyboardEvent) => unknown;
}

interface Group {
  title: string;
  shortcuts: Shortcut[];
  /** The dialog that the group belongs to, if any. */
  scope: symbol | undefined;
}

const SCOPE = Symbol();
const scopes: symbol[] = [];
let groups = $state.raw<Group[]>([]);

export const shortcutGroups = (): Group[] => groups;

/** Makes shortcuts work, and lists them under `?`, for as long as the calling component is shown. */
export function useShortcuts(title: string, shortcuts: Shortcut[]): void {
  const group: Group = { title, shortcuts, scope: getContext(SCOPE) };
  $effect(() => {
    untrack(() => (groups = [...groups, group]));
    return () => queueMicrotask(() => (groups = groups.filter((other) => other !== group)));
  });
}

/** Whether the calling component is inside a dialog. */
export const isInDialog = (): boolean => getContext(SCOPE) !== undefined;

/** While the calling component is shown, only the shortcuts of the components inside it work. */
export function confineShortcuts(): void {
  const scope = setContext(SCOPE, Symbol());
  $effect(() => {
    scopes.push(scope);
    return () => scopes.splice(scopes.indexOf(scope), 1);
  });
}

const TEXT_FIELDS = 'textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])';

export const isTyping = (): boolean => document.activeElement?.matches(TEXT_FIELDS) ?? false;

/** Whether the focused control has its own use for this key. */
function belongsToControl({ key }: KeyboardEvent): boolean {
  const focused = (selector: string): boolean => document.activeElement?.matches(selector) ?? false;
  if (focused('[role=menu], [role=menuitem]')) return true;
  if (key === 'Enter' || key === ' ') return focused('button, a, summary, input');
  return /^(Arrow|Home|End|Page)/.test(key) && focused('input');
}

function shortcutFor(event: KeyboardEvent): Shortcut | undefined {
  return groups
    .filter(({ scope }) => scope === scopes.at(-1))
    .flatMap(({ shortcuts }) => shortcuts)
    .filter(({ when }) => when?.() ?? true)
    .findLast(({ keys }) => [keys].flat().some((key) => matchKeybindingPress(event, parseKeybinding(key)[0])));
}

/** A key that has opened a dialog, and is still held, must not type into it. */
let spentKey: string | undefined;

export function runShortcut(event: KeyboardEvent): void {
  if (!event.repeat) spentKey = undefined;
  else if (event.code === spentKey && isTyping()) event.preventDefault();
  if (event.defaultPrevented || event.isComposing || isTyping() || belongsToControl(event)) return;
  // By the key's turn a dialog may have opened or a field have the focus, so it is matched then.
  const run = (): void => {
    const shortcut = isTyping() ? undefined : shortcutFor(event);
    if (!event.repeat || shortcut?.repeats) shortcut?.run(event);
  };
  if (shortcutFor(event)) {
    event.preventDefault();
    spentKey = event.code;
  }
  inTurn(run);
}
