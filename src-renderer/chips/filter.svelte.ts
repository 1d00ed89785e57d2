import type { ChipFilter } from '../../src-preload/contract/chips.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { perProject } from '../core/status.svelte.ts';

class Browsing {
  filter = $state.raw<ChipFilter>({});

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
