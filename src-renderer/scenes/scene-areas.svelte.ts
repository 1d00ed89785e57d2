import type { AreaList, AreaScope, AreaSummary, Placement } from '../../src-preload/contract/areas.ts';
import type { AreaKind, Polygon } from '../../src-preload/shared/areas.ts';
import type { Point } from '../../src-preload/shared/terms.ts';
import { pickPaths } from '../components/pick-paths.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { announce, run } from '../labelling/commands.ts';

export interface PlacedArea extends AreaSummary {
  /** Undefined until it is placed, and null if it cannot be. */
  polygons?: Polygon[] | null;
}

/** The areas that hold for the open scene, and the analyst's changes to them. Made while a component is set up. */
export class SceneAreas {
  /** What the next area that is drawn is for. */
  kind = $state<AreaKind>('leave-out');
  /** The area that the list points at. */
  pointedId = $state<number>();
  readonly #sceneId: number;
  readonly #list: Query<AreaList>;
  readonly #placement: Query<(Placement & { ids: number[] }) | undefined>;
  readonly #ids = $derived.by(() => this.#list.value?.areas.map(({ id }) => id).join());

  readonly isAnnotated = $derived.by(() => this.#list.value?.annotated ?? false);
  readonly isInSite = $derived.by(() => this.#list.value?.isInSite ?? false);
  /** The scenes for which the next area to search or to leave out holds. A site keeps its areas unless told not to. */
  scope: AreaScope = $derived(this.isInSite ? 'site' : 'scene');
  readonly searchedShare = $derived.by(() => this.#placement.value?.searchedShare ?? 1);
  readonly error = $derived.by(() => this.#placement.error);

  readonly all = $derived.by((): PlacedArea[] => {
    const { ids = [], outlines = [] } = this.#placement.value ?? {};
    return this.#list.value?.areas.map((area) => ({ ...area, polygons: outlines[ids.indexOf(area.id)] })) ?? [];
  });

  constructor(sceneId: number) {
    this.#sceneId = sceneId;
    this.#list = query(() => api.areas.list({ sceneId }));
    this.#placement = query(
      () => {
        const ids = this.#ids ? this.#ids.split(',').map(Number) : undefined;
        return ids && api.areas.place({ sceneId, ids }).then((placement) => ({ ...placement, ids }));
      },
      { follows: 'nothing' },
    );
  }

  draw(outline: Point[]): void {
    const request = { ...this.#request(this.kind), outline };
    void run(() => api.areas.draw(request));
  }

  markReviewed(): void {
    void run(() => api.areas.draw(this.#request('reviewed')));
  }

  /** A large file takes a while, so labelling does not wait for it. */
  async import(kind: AreaKind): Promise<void> {
    const [path] = await pickPaths({ title: 'Import areas', mode: 'file' }, 'Polygons, as GeoJSON, KML or KMZ.');
    if (path) announce(await api.areas.import({ ...this.#request(kind), path }));
  }

  remove(id: number): void {
    void run(() => api.areas.remove({ ids: [id] }));
  }

  doubtAnnotations(): void {
    void run(() => api.areas.doubtAnnotations({ sceneId: this.#sceneId }));
  }

  #request(kind: AreaKind): { sceneId: number; kind: AreaKind; scope: AreaScope } {
    return { sceneId: this.#sceneId, kind, scope: kind === 'reviewed' ? 'scene' : this.scope };
  }
}
