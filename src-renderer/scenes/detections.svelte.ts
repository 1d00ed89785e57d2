import { untrack } from 'svelte';
import type { DetectionChanges } from '../../src-preload/contract/scenes.ts';
import { DETECTION_JOB } from '../../src-preload/shared/constants.ts';
import { api } from '../core/api.ts';
import { status } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';
import { withDetections } from './marks.ts';

/** A scene's detections, kept current by fetching only what has changed. Made while a component is set up. */
export class Detections {
  byId = $state.raw(withDetections(undefined, []));
  search = $state.raw<DetectionChanges['search']>(null);
  unscored = $state(0);
  readonly job = $derived(status.jobs.find(({ title }) => title === DETECTION_JOB));
  readonly #sceneId: number;
  readonly #liveVersion = $derived(status.project?.live?.version);
  #fetched = { stamp: 0, version: this.#liveVersion };
  #fetching = false;
  #closed = false;
  /** Scoring that was cancelled or failed starts again only when the analyst asks, or under another model. */
  #scoringBegunFor?: number;

  constructor(sceneId: number) {
    this.#sceneId = sceneId;
    $effect(() => {
      void status.revision;
      untrack(() => void this.#catchUp());
    });
    $effect(() => () => (this.#closed = true));
    $effect(() => {
      if (this.unscored === 0) this.#scoringBegunFor = undefined;
      else if (this.job) this.#scoringBegunFor = untrack(() => this.#fetched.version);
      else if (this.#scoringBegunFor !== this.#liveVersion) this.score();
    });
  }

  score(): void {
    this.#scoringBegunFor = this.#liveVersion;
    void attempt(() => api.detections.score({ id: this.#sceneId }));
  }

  async #catchUp(): Promise<void> {
    if (this.#fetching) return;
    this.#fetching = true;
    for (let seen: number | undefined; !this.#closed && status.project && seen !== status.revision;) {
      seen = status.revision;
      await attempt(() => this.#fetchChanges());
    }
    this.#fetching = false;
  }

  async #fetchChanges(): Promise<void> {
    const version = this.#liveVersion;
    // Another model's answers are void, though no stamp says so.
    const since = version === this.#fetched.version ? this.#fetched.stamp : 0;
    const pages: DetectionChanges[] = [];
    do {
      const afterId = pages.at(-1)?.changed.at(-1)?.id ?? 0;
      pages.push(await api.detections.changes({ id: this.#sceneId, since, afterId }));
    } while (pages.at(-1)!.more);

    const changed = pages.flatMap((page) => page.changed);
    const { count, search, unscored } = pages.at(-1)!;
    const byId = withDetections(since === 0 ? undefined : this.byId, changed);
    // A new search has deleted some.
    const isBehind = since > 0 && byId.size > count;
    this.#fetched = { stamp: isBehind ? 0 : pages[0].stamp, version };
    if (isBehind) return this.#fetchChanges();
    [this.byId, this.search, this.unscored] = [byId, search, unscored];
  }
}
