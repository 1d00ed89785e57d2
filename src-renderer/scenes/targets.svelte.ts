import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import { isDismissed } from '../../src-preload/shared/target-list.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { followSteps, type Step } from '../labelling/commands.ts';
import { comparerOf, idSetOf, matcherOf } from './listing.ts';
import { SavedTargets } from './saved-targets.svelte.ts';
import { session } from './session.svelte.ts';

/** The id of a box that is not in the project. */
export const DRAFT_ID = 0;

export const draftAt = (box: Box): SceneTarget => ({
  ...{ id: DRAFT_ID, origin: 'drawn', box, corners: null, strength: null, extent: null, hasChip: false },
  ...{ score: null, proposedClass: null, note: null },
  ...{ decision: 'open', classId: null, how: null, decidedBy: null, decidedAt: null, teaches: false, prediction: null },
});

/** The targets of one scene as they are shown, and the one that is selected. Made while a component is set up. */
export class Targets {
  readonly sceneId: number;
  readonly saved: SavedTargets;
  /** The selection came from the list, so a decision moves on to the next. */
  stepping = $state(false);
  /** The selection, where it differs from what is saved: a draft, or a box that has just been moved. */
  #unsaved = $state.raw<SceneTarget>();
  /** The boxes that were drawn under the present filter. */
  #newIds: number[] = $derived.by(() => (void JSON.stringify(session().filter), []));

  /** While there are suggestions, they are the list. They stay as they were made, until the filter changes. */
  suggested: ReadonlySet<number> | undefined = $derived.by(() => void JSON.stringify(session().filter));
  readonly #matches = $derived.by(() => {
    const { suggested } = this;
    return suggested ? (target: SceneTarget) => suggested.has(target.id) : matcherOf(session().filter);
  });

  /** Those that pass the filter, in its order. A new box does so until something is decided of it. */
  readonly listed = $derived.by(() => {
    const [{ filter }, newIds] = [session(), this.#newIds];
    const matches = this.#matches;
    return this.saved.all
      .filter((target) => matches(target) || (target.decision === 'open' && newIds.includes(target.id)))
      .sort(comparerOf(filter));
  });

  /** What a person has boxed or labelled is drawn under any filter, so that nothing is boxed twice. */
  readonly drawn = $derived.by(() => {
    const matches = this.#matches;
    return this.saved.all.filter((target) => (target.hasChip && !isDismissed(target)) || matches(target));
  });

  readonly selected = $derived.by(() => this.#unsaved ?? this.saved.byId?.get(session().targetId ?? DRAFT_ID));

  /** Several rows that were chosen together. Selecting one target ends that. */
  #chosenIds = $state.raw<ReadonlySet<number>>();
  /** A command goes to these in place of the selection. It never reaches a target that is no longer listed. */
  readonly chosen = $derived(this.#chosenIds ? this.listed.filter(({ id }) => this.#chosenIds!.has(id)) : []);

  /** The selection's place in the list, or -1. */
  readonly index = $derived(this.selected ? this.listed.findIndex(({ id }) => id === this.selected!.id) : -1);

  readonly #selectedBox = $derived(this.selected?.box.join());
  readonly #lastPreview: Query<(Awaited<ReturnType<typeof api.scenes.preview>> & { box: string }) | undefined>;
  /** The selection's chip, once it has been cut. */
  readonly preview = $derived.by(() =>
    this.#lastPreview.value?.box === this.#selectedBox ? this.#lastPreview.value : undefined,
  );
  readonly previewError = $derived.by(() => this.#lastPreview.error);
  /** The live model's answer for the selection. */
  readonly prediction = $derived(this.selected?.prediction ?? this.preview?.prediction ?? null);

  constructor(sceneId: number) {
    this.sceneId = sceneId;
    this.saved = new SavedTargets(sceneId);
    this.#lastPreview = query(async () => {
      const box = this.#selectedBox;
      if (!box) return undefined;
      return { box, ...(await api.scenes.preview({ id: sceneId, box: box.split(',').map(Number) as Box })) };
    });
    followSteps((step) => this.#follow(step));
  }

  select(target: SceneTarget | undefined, { stepping = false } = {}): void {
    this.#unsaved = this.#chosenIds = undefined;
    session().targetId = target?.id;
    this.stepping = stepping;
    if (target) session().panel = 'targets';
  }

  /** Chooses several. `shown` is the one that is then in view. */
  choose(several: SceneTarget[], shown = this.selected): void {
    const isOne = several.length <= 1;
    this.select(isOne ? several.at(0) : shown, { stepping: isOne });
    if (!isOne) this.#chosenIds = idSetOf(several);
  }

  selectUnsaved(target: SceneTarget): void {
    this.select(target);
    this.#unsaved = target;
  }

  /** Shows the target that an unsaved one has become, if that is still selected. With no id, it was not saved. */
  async settle(unsaved: SceneTarget, id?: number): Promise<void> {
    await this.saved.refresh();
    if (id !== undefined && unsaved.id === DRAFT_ID) this.#newIds = [...this.#newIds, id];
    const saved = this.saved.byId?.get(id ?? unsaved.id);
    if (saved && this.#unsaved === unsaved) this.select(saved);
  }

  /** The listed target before or after one, which need not be listed itself. */
  neighbourOf(target: SceneTarget, by: 1 | -1): SceneTarget | undefined {
    const compare = comparerOf(session().filter);
    const isBeyond = (other: SceneTarget): boolean => other.id !== target.id && by * compare(other, target) > 0;
    return by > 0 ? this.listed.find(isBeyond) : this.listed.findLast(isBeyond);
  }

  step(by: 1 | -1): void {
    const { selected } = this;
    const next =
      selected && selected.id !== DRAFT_ID ? (this.neighbourOf(selected, by) ?? selected) : this.listed.at(0);
    if (next) this.select(next, { stepping: true });
  }

  /** Undo goes back to the target that it concerns, and redo goes on from it as the decision did. */
  async #follow({ direction, ids }: Step): Promise<void> {
    const before = this.saved.byId?.get(ids[0]);
    await this.saved.refresh();
    const here = ids.flatMap((id) => this.saved.byId?.get(id) ?? []);
    const { stepping } = this;
    if (direction === 'redo' && stepping && before && ids.length === 1)
      this.select(this.neighbourOf(before, 1), { stepping });
    else if (here.length === 1) this.select(here[0], { stepping });
  }
}
