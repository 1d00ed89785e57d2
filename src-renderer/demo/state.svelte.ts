import { perProject } from '../core/status.svelte.ts';

class GuideState {
  shown = $state(true);
}

export const guide = perProject(() => new GuideState());
