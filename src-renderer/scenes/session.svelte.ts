import type { State } from 'ol/View.js';
import type { Box, DetectionSettings, Remap } from '../../src-preload/shared/terms.ts';
import { keepInAddress } from '../core/address.svelte.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { perProject } from '../core/status.svelte.ts';
import { centreOf } from '../../src-preload/shared/boxes.ts';
import type { TargetFilter } from './listing.ts';

/** What the Scenes workspace remembers from one scene, and one visit, to the next. */
class Session {
  sceneId = $state<number>();
  /** The selected target. In another scene than its own, none is. */
  targetId = $state<number>();
  /** Until the analyst picks one, each scene suggests its own. */
  remap = $state<Remap>();
  panel = $state<'targets' | 'areas' | 'scene'>('targets');
  filter = $state<TargetFilter>({ state: 'all', kind: 'any', minStrength: 0, minScore: 0, order: 'strength' });
  export = $state({ format: 'html', analyst: '' });
  /** A place that another workspace has pointed out, where there may be no target. */
  pointedOut = $state.raw<{ sceneId: number; box: Box }>();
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

/** The pixels of the screen that a box which is pointed out takes up. */
const POINTED_OUT_PX = 96;

/** Opens a scene about a box, and selects the target there if it has one. */
export function showPlace(sceneId: number, box: Box, targetId?: number): void {
  const [x, y] = centreOf(box);
  const resolution = Math.max(box[2] - box[0], box[3] - box[1], POINTED_OUT_PX / 4) / POINTED_OUT_PX;
  session().views[sceneId] = { center: [x, -y], resolution };
  Object.assign(session(), { targetId, panel: 'targets', pointedOut: targetId ? undefined : { sceneId, box } });
  showScene(sceneId);
}
