import { untrack } from 'svelte';
import type { DetectionChanges } from '../../src-preload/contract/scenes.ts';
import { DETECTION_JOB } from '../../src-preload/shared/constants.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';
import { withDetections, type Mark } from './marks.ts';

interface Fetched extends Pick<DetectionChanges, 'stamp' | 'search' | 'unscored'> {
  byId: ReadonlyMap<number, Mark>;
  version: number | undefined;
}

async function fetchChanges(id: number, version: number | undefined, last?: Fetched): Promise<Fetched> {
  // Another model's answers are void, though no stamp says so.
  const kept = last?.version === version ? last : undefined;
  const pages: DetectionChanges[] = [];
  do {
    const afterId = pages.at(-1)?.changed.at(-1)?.id ?? 0;
    pages.push(await api.detections.changes({ id, since: kept?.stamp ?? 0, afterId }));
  } while (pages.at(-1)!.more);

  const { count, search, unscored } = pages.at(-1)!;
  const byId = withDetections(
    kept?.byId,
    pages.flatMap(({ changed }) => changed),
  );
  // A new search has deleted some.
  if (kept && byId.size > count) return fetchChanges(id, version);
  return { byId, version, stamp: pages[0].stamp, search, unscored };
}

/** A scene's detections, kept current by fetching only what has changed. Made while a component is set up. */
export class Detections {
  readonly #sceneId: number;
  readonly #liveVersion = $derived(status.project?.live?.version);
  readonly #fetched: Query<Fetched> = query((last) => fetchChanges(this.#sceneId, this.#liveVersion, last));
  readonly byId = $derived(this.#fetched.value?.byId ?? withDetections(undefined, []));
  readonly search = $derived(this.#fetched.value?.search ?? null);
  readonly unscored = $derived(this.#fetched.value?.unscored ?? 0);
  readonly job = $derived(status.jobs.find(({ title }) => title === DETECTION_JOB));
  /** Scoring that was cancelled or failed starts again only when the analyst asks, or under another model. */
  #scoringBegunFor?: number;

  constructor(sceneId: number) {
    this.#sceneId = sceneId;
    $effect(() => {
      if (this.unscored === 0) this.#scoringBegunFor = undefined;
      else if (this.job) this.#scoringBegunFor = untrack(() => this.#fetched.value?.version);
      else if (this.#scoringBegunFor !== this.#liveVersion) this.score();
    });
  }

  score(): void {
    this.#scoringBegunFor = this.#liveVersion;
    void attempt(() => api.detections.score({ id: this.#sceneId }));
  }
}
