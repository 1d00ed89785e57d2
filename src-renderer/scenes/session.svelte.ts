import type { State } from 'ol/View.js';
import type { DetectionSettings, Remap } from '../../src-preload/shared/terms.ts';
import { keepInAddress } from '../core/address.svelte.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { perProject } from '../core/status.svelte.ts';
import type { TargetFilter } from './listing.ts';

/** What the Scenes workspace remembers from one scene, and one visit, to the next. */
class Session {
  sceneId = $state<number>();
  /** The selected target. In another scene than its own, none is. */
  targetId = $state<number>();
  /** Until the analyst picks one, each scene suggests its own. */
  remap = $state<Remap>();
  panel = $state<'targets' | 'scene'>('targets');
  filter = $state<TargetFilter>({ state: 'all', kind: 'any', minStrength: 0, minScore: 0, order: 'strength' });
  export = $state({ format: 'html', analyst: '' });
  settings?: DetectionSettings;
  readonly views: Record<number, Pick<State, 'center' | 'resolution'> | undefined> = {};

  constructor() {
    keepInAddress(this, ['sceneId', 'targetId', 'panel']);
  }
}

export const session = perProject(() => new Session());

export function showScene(id: number): void {
  session().sceneId = id;
  goTo('scenes');
}
