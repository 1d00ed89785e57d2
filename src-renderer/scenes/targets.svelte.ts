import type { SceneBoxes } from '../../src-preload/contract/scenes.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { Detections } from './detections.svelte.ts';
import { marksOf, matcherOf, ORDERS, type Mark } from './marks.ts';
import { session } from './session.svelte.ts';

/** A box that is not in the project, or is on its way there. */
export interface Draft extends Mark {
  savedAs?: number;
}

/** Everything that is boxed in one scene, and the one that is selected. Made while a component is set up. */
export class Targets {
  readonly sceneId: number;
  readonly detections: Detections;
  /** The selection came from the list, so a decision moves on to the next. */
  stepping = $state(false);
  readonly #chips: Query<SceneBoxes>;
  #chosen = $state.raw<Draft>();
  #draftCount = 0;

  readonly all = $derived.by(() => marksOf(this.#chips.value, this.detections.byId));

  /** Those that pass the filter, in its order. */
  readonly listed = $derived.by(() => {
    const { filter } = session();
    const { rankOf } = ORDERS[filter.order];
    return this.all
      .filter(matcherOf(filter))
      .sort((a, b) => rankOf(a) - rankOf(b) || a.box[1] - b.box[1] || a.box[0] - b.box[0]);
  });

  /** Labels are always drawn, so that nothing is boxed twice. */
  readonly drawn = $derived.by(() => {
    const matches = matcherOf(session().filter);
    return this.all.filter((mark) => mark.state === 'labelled' || matches(mark));
  });

  /** It is followed as a detection becomes a chip, and back. */
  readonly selected = $derived.by((): Draft | undefined => {
    const chosen = this.#chosen;
    if (!chosen) return undefined;
    const { chipId = chosen.savedAs, detectionId } = chosen;
    const isDraft = chosen.chipId === undefined && detectionId === undefined;
    const found =
      (chipId && this.all.find((mark) => mark.chipId === chipId)) ||
      (detectionId && this.all.find((mark) => mark.detectionId === detectionId));
    if (found) this.#landed = chosen;
    return found || (isDraft && this.#landed !== chosen ? chosen : undefined);
  });
  /** A draft that has been seen as a chip does not come back when undo takes that away. */
  #landed?: Draft;

  /** The selection's place in the list, or -1. */
  readonly index = $derived(this.selected ? this.listed.indexOf(this.selected) : -1);

  readonly #selectedBox = $derived(this.selected?.box.join());
  readonly #lastPreview: Query<(Awaited<ReturnType<typeof api.scenes.preview>> & { box: string }) | undefined>;
  /** The selection's chip, once it has been cut. */
  readonly preview = $derived.by(() =>
    this.#lastPreview.value?.box === this.#selectedBox ? this.#lastPreview.value : undefined,
  );
  readonly previewError = $derived.by(() => this.#lastPreview.error);
  /** The live model's answer for the selection. */
  readonly guess = $derived(this.selected?.guess ?? this.preview?.guess ?? null);

  constructor(sceneId: number) {
    this.sceneId = sceneId;
    this.detections = new Detections(sceneId);
    this.#chips = query(() => api.scenes.boxes({ id: sceneId }));
    this.#lastPreview = query(async () => {
      const box = this.#selectedBox;
      if (!box) return undefined;
      return { box, ...(await api.scenes.preview({ id: sceneId, box: box.split(',').map(Number) as Box })) };
    });
  }

  select(mark: Draft | undefined, { stepping = false } = {}): void {
    this.#chosen = mark;
    this.stepping = stepping;
    if (mark) session().panel = 'targets';
  }

  selectDraft(box: Box, classId: number | null = null): Draft {
    const draft: Draft = {
      key: `draft-${this.#draftCount++}`,
      box,
      classId,
      guess: null,
      state: classId === null ? 'open' : 'labelled',
    };
    this.select(draft);
    return draft;
  }

  /** Ties a draft to the chip that it has become. */
  settle(draft: Draft, chipId: number): void {
    draft.savedAs = chipId;
    if (this.#chosen === draft) this.#chosen = { ...draft };
  }

  step(by: number): void {
    const index = this.index < 0 ? 0 : Math.min(Math.max(this.index + by, 0), this.listed.length - 1);
    if (this.listed.length > 0) this.select(this.listed[index], { stepping: true });
  }
}
