import type { ChipFilter } from '../../src-preload/contract/chips.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { perProject } from '../core/status.svelte.ts';

class Browsing {
  filter = $state.raw<ChipFilter>({});

  /** The names of the fields that narrow the list. */
  readonly conditions = $derived(
    Object.entries(this.filter).flatMap(([name, value]) => (value === undefined ? [] : [name])),
  );

  narrow(change: ChipFilter): void {
    this.filter = { ...this.filter, ...change };
  }
}

/** What the Chips workspace shows. */
export const browsing = perProject(() => new Browsing());

export function showChips(filter: ChipFilter): void {
  browsing().filter = filter;
  goTo('chips');
}
