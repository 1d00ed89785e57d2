import type { ChipFilter } from '../../src-preload/contract/chips.ts';
import { keepInAddress } from './address.svelte.ts';
import { goTo } from './navigation.svelte.ts';
import { perProject } from './status.svelte.ts';

class Browsing {
  filter = $state.raw<ChipFilter>({});
  /** What the filter's `among` lists. */
  title = $state('');
  selected = $state.raw<number[]>([]);
  /** One large chip at a time, and not a grid. */
  oneByOne = $state(false);
  /** Discovery's groups stand in place of the list. */
  discovering = $state(false);
  /** The list is of the labels that discovery doubts. */
  checking = $state(false);
  /** Left to the app until the analyst chooses. */
  breadth = $state<number>();

  /** The names of the fields that narrow the list. */
  readonly conditions = $derived(
    Object.entries(this.filter).flatMap(([name, value]) => (value === undefined ? [] : [name])),
  );

  constructor() {
    keepInAddress(this, ['filter', 'title', 'selected', 'oneByOne', 'discovering', 'checking', 'breadth']);
  }

  narrow(change: ChipFilter): void {
    this.filter = { ...this.filter, ...change };
    this.discovering = false;
  }
}

/** What the Chips workspace shows. */
export const browsing = perProject(() => new Browsing());

export function showChips(filter: ChipFilter): void {
  Object.assign(browsing(), {
    filter,
    selected: [],
    discovering: false,
    checking: false,
    oneByOne: filter.view === 'triage',
  });
  goTo('chips');
}

/** Shows the chips that `filter.among` lists, under a title. */
export function showList(title: string, filter: ChipFilter, { oneByOne = false, checking = false } = {}): void {
  showChips(filter);
  Object.assign(browsing(), { title, oneByOne, checking });
}

export function showDiscovery(): void {
  browsing().discovering = true;
  goTo('chips');
}
