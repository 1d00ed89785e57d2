import type { SceneGeometry as Facts } from '../../src-preload/contract/geometry.ts';
import { resolveGeometry, sourcesOf } from '../../src-preload/shared/geometry.ts';
import type { ReadOptions, ResolvedGeometry } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { run } from '../labelling/commands.ts';

const NOTHING_KNOWN: ResolvedGeometry = { geometry: {}, origins: {} };

/** The geometry of the open scene, and the analyst's changes to it. */
export class SceneGeometry {
  readonly id: number;
  readonly #facts: Query<Facts>;
  /** A change that is still being saved, which a second one must not undo. */
  #saving = $state.raw<ReadOptions>();

  constructor(id: number) {
    this.id = id;
    this.#facts = query(() => api.geometry.ofScene({ id }));
  }

  get options(): ReadOptions {
    return this.#saving ?? this.#facts.value?.options ?? {};
  }

  get known(): ResolvedGeometry {
    return this.#facts.value?.known ?? NOTHING_KNOWN;
  }

  get northDeg(): number | undefined {
    return this.#facts.value?.northDeg;
  }

  readonly resolved = $derived(resolveGeometry({ ...sourcesOf(this.known), given: this.options.geometry }));

  async change(change: ReadOptions): Promise<void> {
    const options = (this.#saving = { ...this.options, ...change });
    await run(() => api.scenes.setOptions({ id: this.id, options }));
    await this.#facts.refresh();
    if (this.#saving === options) this.#saving = undefined;
  }
}
