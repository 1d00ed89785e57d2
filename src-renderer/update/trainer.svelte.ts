import type { UpdateRequest } from '../../src-preload/contract/models.ts';
import { UPDATE_JOB } from '../../src-preload/shared/constants.ts';
import { keepInAddress } from '../core/address.svelte.ts';
import { api } from '../core/api.ts';
import { place } from '../core/navigation.svelte.ts';
import { perProject, status } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';

class Trainer {
  readonly #liveVersion = $derived(status.project?.live?.version);
  /** What the analyst has chosen. It starts anew from each model that goes live. */
  request: UpdateRequest = $derived.by(() => {
    void this.#liveVersion;
    return {};
  });
  #asked = $state(false);
  /** It may have been started before a reload, or in another window. */
  readonly running = $derived(this.#asked || status.jobs.some(({ title }) => title === UPDATE_JOB));

  constructor() {
    keepInAddress(this, ['request']);
  }

  async train(): Promise<void> {
    this.#asked = true;
    const candidate = await attempt(() => api.updates.run(this.request));
    if (candidate) place().candidate = candidate.version;
    this.#asked = false;
  }
}

/** The update that the analyst is setting up or running. It goes on while they look at other workspaces. */
export const trainer = perProject(() => new Trainer());
