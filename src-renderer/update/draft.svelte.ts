import type { UpdateRequest } from '../../src-preload/contract/models.ts';
import { perProject } from '../core/status.svelte.ts';

class Draft {
  request = $state.raw<UpdateRequest>({});
  running = $state(false);
}

/** The update that the analyst is setting up. It is kept while they look at chips. */
export const draft = perProject(() => new Draft());
