import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { api } from './api.ts';
import { query, type Query } from './query.svelte.ts';
import { status } from './status.svelte.ts';

/** The count of `--class-N` tokens. */
const PALETTE_SIZE = 10;

let listed: Query<ClassSummary[]>;
$effect.root(() => {
  listed = query(() => (status.projectPath ? api.classes.list() : undefined));
});

/** The open project's classes, always current. */
class Classes {
  readonly all = $derived(listed.value ?? []);
  readonly byId = $derived(new Map(this.all.map((entry) => [entry.id, entry])));
  readonly byName = $derived(new Map(this.all.map((entry) => [entry.name, entry])));
}

export const classes = new Classes();

/** A CSS colour. A chip with no class is grey. */
export const classColour = (entry: ClassSummary | undefined): string =>
  entry ? `var(--class-${entry.colour % PALETTE_SIZE})` : 'var(--text-faint)';
