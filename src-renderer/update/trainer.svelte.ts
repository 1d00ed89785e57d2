import type { UpdateRequest } from '../../src-preload/contract/models.ts';
import { api } from '../core/api.ts';
import { perProject } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';

class Trainer {
  request = $state.raw<UpdateRequest>({});
  running = $state(false);
  /** The candidate to review, where there are several. */
  shownVersion = $state<number>();

  async train(): Promise<void> {
    this.running = true;
    const candidate = await attempt(() => api.updates.run(this.request));
    this.shownVersion = candidate?.version ?? this.shownVersion;
    this.running = false;
  }
}

/** The update that the analyst is setting up or running. It goes on while they look at other workspaces. */
export const trainer = perProject(() => new Trainer());
