// What can be done to chips, wherever they are shown, and how each change is reported.
import type { Mark } from '../../src-preload/contract/chips.ts';
import type { Role } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { classes } from '../core/classes.svelte.ts';
import { counted } from '../../src-preload/shared/words.ts';
import type { Shortcut } from '../core/shortcuts.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';
import { CLASS_KEYS } from './class-keys.ts';
import { announce, send } from './commands.ts';

export interface Change {
  /** Counts the chips that it did change. */
  apply(ids: number[]): Promise<number>;
  /** It is given those as "3 chips". */
  describe(chips: string): string;
}

export const MARK_WORDS: Record<Mark, string> = { unsure: 'unsure', 'not-target': 'not a target' };

export const changes = {
  label: (name: string | null): Change => ({
    apply: (ids) => api.chips.label({ ids, name }),
    describe: (chips) => (name === null ? `Took the label off ${chips}.` : `Labelled ${chips} as ${name}.`),
  }),
  mark: (mark: Mark): Change => ({
    apply: (ids) => api.chips.mark({ ids, mark }),
    describe: (chips) => `Marked ${chips} as ${MARK_WORDS[mark]}.`,
  }),
  role: (role: Role | null): Change => ({
    apply: (ids) => api.chips.setRole({ ids, role }),
    describe: (chips) => `Set the role of ${chips} to ${role ?? 'automatic'}.`,
  }),
  accept: (): Change => ({
    apply: (ids) => api.chips.accept({ ids }),
    describe: (chips) => `Accepted the model's answer for ${chips}.`,
  }),
  confirm: (): Change => ({
    apply: (ids) => api.chips.confirm({ ids }),
    describe: (chips) => `Kept the label of ${chips}.`,
  }),
  remove: (): Change => ({
    apply: (ids) => api.chips.remove({ ids }),
    describe: (chips) => `Removed ${chips} from the project.`,
  }),
};

/** Resolves with whether any chip was changed. */
export async function applyChange(ids: number[], change: Change): Promise<boolean> {
  const changed = await send(() => change.apply(ids));
  if (changed === 0) toast('That changed no chip.');
  else if (changed) announce(change.describe(counted(changed, 'chip')));
  return Boolean(changed);
}

/** The keys that are the same for a selection and for a group. `chooseLabel` asks for a name. */
export function labellingKeys(apply: (change: Change) => unknown, chooseLabel: () => unknown): Shortcut[] {
  function labelByKey({ code }: KeyboardEvent): void {
    const entry = classes.all[CLASS_KEYS.indexOf(code.slice(-1))];
    if (entry) apply(changes.label(entry.name));
  }
  return [
    { keys: '((Digit|Numpad)\\d)', shown: '1 to 0', title: 'Label as that class', run: labelByKey },
    { keys: ['l', 'n'], title: 'Label as any class, or a new one', run: chooseLabel },
    { keys: 'u', title: 'Mark as unsure', run: () => apply(changes.mark('unsure')) },
    { keys: 'x', title: 'Mark as not a target', run: () => apply(changes.mark('not-target')) },
  ];
}
