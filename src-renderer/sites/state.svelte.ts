import type View from 'ol/View.js';
import type { ChangeKind } from '../../src-preload/contract/sites.ts';
import { keepInAddress } from '../core/address.svelte.ts';
import { perProject } from '../core/status.svelte.ts';

/** What the Sites workspace remembers from one visit to the next. */
class SiteState {
  /** Until they are chosen, the later pass is the latest, and the earlier is the one before that. */
  laterId = $state<number>();
  earlierId = $state<number>();
  sitePage = $state<'passes' | 'counts'>('passes');
  isSideBySide = $state(true);
  /** What the list shows. `moves` is all that needs a look. */
  listed = $state<ChangeKind | 'moves'>('moves');
  /** A target of the selected change. */
  changeId = $state<number>();
  /** By site. All its passes share one, in metres on its ground. */
  readonly views: Record<number, View | undefined> = {};

  constructor() {
    keepInAddress(this, ['laterId', 'earlierId', 'sitePage', 'changeId']);
  }
}

export const siteState = perProject(() => new SiteState());
