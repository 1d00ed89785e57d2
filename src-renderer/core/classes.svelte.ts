import { CLASS_COLOURS } from '../../src-preload/shared/constants.ts';
import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { api } from './api.ts';
import { query, type Query } from './query.svelte.ts';
import { sharedStartsOf } from './shared-starts.ts';
import { status } from './status.svelte.ts';

let listed: Query<ClassSummary[]>;
$effect.root(() => {
  listed = query(() => (status.projectPath ? api.classes.list() : undefined));
});

/** The open project's classes, always current. */
class Classes {
  readonly #listed = $derived(listed.value ?? []);
  /** Those that are offered as labels. */
  readonly all = $derived(this.#listed.filter(({ retired }) => !retired));
  readonly retired = $derived(this.#listed.filter(({ retired }) => retired));
  readonly byId = $derived(new Map(this.#listed.map((entry) => [entry.id, entry])));
  readonly sharedStarts = $derived(sharedStartsOf(this.#listed.map(({ name }) => name)));
  readonly byName = $derived(new Map(this.#listed.map((entry) => [entry.name, entry])));
}

export const classes = new Classes();

export const chipCount = ({ train, test, accepted }: ClassSummary): number => train + test + accepted;

/** A CSS colour. A chip with no class is grey. */
export const classColour = (entry: ClassSummary | undefined): string =>
  entry ? `var(--class-${entry.colour % CLASS_COLOURS.length})` : 'var(--text-faint)';
