import { untrack } from 'svelte';
import type { SceneTarget, TargetChanges } from '../../src-preload/contract/scenes.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';

type Fetched = Pick<TargetChanges, 'cursor' | 'search'> & { byId: ReadonlyMap<number, SceneTarget> };

/** The map is never changed, and is the same one if nothing has. */
async function fetchChanges(id: number, last: Fetched | undefined): Promise<Fetched> {
  let cursor = last?.cursor;
  const copyOf = (kept?: Fetched['byId']): Map<number, SceneTarget> => new Map(kept);
  let byId: Map<number, SceneTarget> | undefined;
  for (;;) {
    const { fresh, changed, removedIds, more, search, ...page } = await api.scenes.targets({ id, cursor });
    cursor = page.cursor;
    if (fresh) byId = copyOf();
    for (const target of changed) (byId ??= copyOf(last?.byId)).set(target.id, target);
    for (const removed of removedIds) (byId ??= copyOf(last?.byId)).delete(removed);
    if (!more) return { byId: byId ?? last!.byId, cursor, search };
  }
}

/** A scene's targets, kept current by fetching only what has changed. Made while a component is set up. */
export class SavedTargets {
  readonly #sceneId: number;
  readonly #fetched: Query<Fetched> = query((last) => fetchChanges(this.#sceneId, last));
  readonly #liveVersion = $derived(status.project?.live?.version);
  /** Scoring that was cancelled or failed starts again only when the analyst asks, or under another model. */
  #scoringBegunFor?: number;

  readonly byId = $derived(this.#fetched.value?.byId);
  readonly all = $derived([...(this.byId?.values() ?? [])]);
  readonly search = $derived(this.#fetched.value?.search ?? null);
  readonly job = $derived(status.jobs.find(({ sceneId }) => sceneId === this.#sceneId));
  /** Those that have chips are scored without being asked for. */
  readonly unscored = $derived(
    this.#liveVersion === undefined ? 0 : this.all.filter(({ prediction, hasChip }) => !prediction && !hasChip).length,
  );
  readonly refresh = this.#fetched.refresh;

  constructor(sceneId: number) {
    this.#sceneId = sceneId;
    $effect(() => {
      if (this.unscored === 0) this.#scoringBegunFor = undefined;
      else if (this.job) this.#scoringBegunFor ??= untrack(() => this.#liveVersion);
      else if (this.#scoringBegunFor !== this.#liveVersion) this.score();
    });
  }

  score(): void {
    this.#scoringBegunFor = this.#liveVersion;
    void attempt(() => api.detections.score({ id: this.#sceneId }));
  }
}
