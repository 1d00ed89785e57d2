import { SvelteSet } from 'svelte/reactivity';
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import type { TargetView } from '../../src-preload/contract/target-list.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { Batches } from '../core/query.svelte.ts';

/** A batch fills the list's window, and is too little to hold up the viewer's tiles, whose threads it shares. */
const VIEWS = { size: 12, kept: 2000 };

/** The thumbnails and positions of the rows that are drawn. Made while a component is set up. */
export class TargetViews {
  readonly #drawn = new SvelteSet<{ box: string }>();
  readonly #batches: Batches<string, TargetView>;

  constructor(sceneId: number) {
    this.#batches = new Batches(
      (boxes: string[]) => api.targetList.views({ sceneId, boxes: boxes.map((box) => JSON.parse(box) as Box) }),
      VIEWS,
    );
    $effect(() => this.#batches.want([...this.#drawn].map(({ box }) => box)));
  }

  /** Fetches the view of a target for as long as the calling row is drawn, and gives the way to read it. */
  follow(target: () => SceneTarget): () => TargetView | undefined {
    const box = $derived(JSON.stringify(target().box));
    $effect(() => {
      const row = { box };
      this.#drawn.add(row);
      return () => this.#drawn.delete(row);
    });
    return () => this.#batches.get(box);
  }
}
