import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import type { Command } from '../../src-preload/contract/targets.ts';
import { CLASS_KEYS } from '../../src-preload/shared/constants.ts';
import { classes } from '../core/classes.svelte.ts';
import type { Shortcut } from '../core/shortcuts.svelte.ts';

/** A class keeps its key, whatever becomes of the others. */
export const classKey = ({ key }: ClassSummary): string | undefined => (key === null ? undefined : CLASS_KEYS[key]);

/** The keys that are the same for any targets. `chooseLabel` asks for a name. */
export function labellingKeys(apply: (command: Command) => unknown, chooseLabel: () => unknown): Shortcut[] {
  function labelByKey({ code }: KeyboardEvent): void {
    const entry = classes.all.find((candidate) => classKey(candidate) === code.slice(-1));
    if (entry) apply({ kind: 'label', name: entry.name });
  }
  return [
    { keys: '((Digit|Numpad)\\d)', shown: '1 to 0', title: 'Label as that class', run: labelByKey },
    { keys: ['l', 'n'], title: 'Label as any class, or a new one', run: chooseLabel },
    { keys: 'y', title: 'Yes: label as the class that it possibly is', run: () => apply({ kind: 'affirm' }) },
    { keys: 'Shift+x', title: 'Not the class that the model says', run: () => apply({ kind: 'rule-out' }) },
    { keys: 'u', title: 'Mark as unsure', run: () => apply({ kind: 'mark', decision: 'unsure' }) },
    { keys: 'x', title: 'Mark as not a target', run: () => apply({ kind: 'mark', decision: 'not-target' }) },
  ];
}
