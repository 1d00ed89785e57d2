import Projection from 'ol/proj/Projection.js';
import View from 'ol/View.js';
import type { Comparison, Pass, SiteOverview } from '../../src-preload/contract/sites.ts';
import { GroundGrid, plus, type GridPoints } from '../../src-preload/shared/ground-grid.ts';
import type { Point } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { query, type Query } from '../core/query.svelte.ts';
import { isDetecting } from '../scenes/many-scenes.svelte.ts';
import { marksOf, MOVES, type Mark } from './marks.ts';
import { siteState } from './state.svelte.ts';

/** Its resolutions are metres to a pixel of the screen. */
const VIEW = {
  projection: new Projection({ code: 'ground', units: 'm' }),
  ...{ enableRotation: false, multiWorld: true, minResolution: 0.005, maxResolution: 4000 },
};

/** A change that is stepped to is shown with a radius of at least this much. */
const LEGIBLE_PX = 36;

type Grid = GridPoints & { inMetres: boolean };

/** The two passes of a site that are on screen, and what changed between them. */
export class Compared {
  readonly #remembered = siteState();
  #site!: () => SiteOverview;

  readonly passes = $derived.by(() => this.#site().passes);
  readonly later: Pass | undefined = $derived(
    this.passes.find(({ id }) => id === this.#remembered.laterId) ?? this.passes.at(-1),
  );
  readonly before = $derived(this.passes.slice(0, this.passes.indexOf(this.later!)));
  readonly earlier: Pass | undefined = $derived(
    this.before.find(({ id }) => id === this.#remembered.earlierId) ?? this.before.at(-1),
  );
  readonly #ids = $derived([this.earlier?.id, this.later?.id].join());

  readonly #comparison: Query<Comparison & { confirmedIds: number[] }>;
  readonly #grids: Query<[sceneId: number, Grid][]>;

  /** Undefined until it and the grids that place it have come for these passes. */
  readonly comparison = $derived.by(() => {
    const { value } = this.#comparison;
    const answered = [[value?.fromId, value?.toId], this.#grids.value?.map(([id]) => id)];
    return answered.every((ids) => ids?.join() === this.#ids) ? value : undefined;
  });
  readonly laterGrid = $derived(this.later && this.#gridOf(this.later.id, this.later.offset));
  readonly earlierGrid = $derived.by(() => {
    const { earlier, later, comparison } = this;
    return (
      earlier &&
      this.#gridOf(earlier.id, comparison ? plus(later!.offset, comparison.registration.offset, -1) : earlier.offset)
    );
  });

  readonly marks = $derived.by((): Mark[] => {
    const { comparison, earlierGrid, laterGrid } = this;
    return comparison && earlierGrid && laterGrid ? marksOf(comparison, earlierGrid, laterGrid) : [];
  });
  readonly listed = $derived.by(() => {
    const { listed } = this.#remembered;
    return this.marks.filter(({ change }) => (listed === 'moves' ? MOVES.includes(change) : change === listed));
  });
  readonly selected = $derived(
    this.marks.find(({ fromId, toId }) => [fromId, toId].includes(this.#remembered.changeId ?? NaN)),
  );

  constructor(site: () => SiteOverview) {
    this.#site = site;
    const ids = (): number[] => this.#ids.split(',').filter(Boolean).map(Number);
    this.#comparison = query((last) => {
      const [fromId, toId] = ids();
      // A search changes the targets with every tile.
      const isResting = isDetecting() && last?.fromId === fromId && last.toId === toId;
      if (toId === undefined) return undefined;
      return isResting ? Promise.resolve(last) : api.sites.compare({ fromId, toId });
    });
    const gridOf = async (sceneId: number): Promise<[number, Grid]> => [sceneId, await api.sites.grid({ sceneId })];
    this.#grids = query(() => Promise.all(ids().map(gridOf)));
  }

  get view(): View {
    return (this.#remembered.views[this.#site().id] ??= new View(VIEW));
  }

  get inMetres(): boolean {
    return this.#grids.value?.every(([, grid]) => grid.inMetres) ?? true;
  }

  get error(): string | undefined {
    return this.#comparison.error ?? this.#grids.error;
  }

  /** With the pass before it. */
  show(pass: Pass | undefined): void {
    if (pass) Object.assign(this.#remembered, { laterId: pass.id, earlierId: undefined });
  }

  select(mark: Mark | undefined): void {
    this.#remembered.changeId = mark?.toId ?? mark?.fromId ?? undefined;
  }

  /** Selects it, and brings its ground close enough to judge. */
  open(mark: Mark | undefined): void {
    if (!mark) return;
    this.select(mark);
    this.#remembered.sitePage = 'passes';
    this.view.setCenter(mark.at);
    this.view.setResolution(Math.min(this.view.getResolution() ?? Infinity, mark.radiusM / LEGIBLE_PX));
  }

  #gridOf(sceneId: number, offset: Point): GroundGrid | undefined {
    const points = this.#grids.value?.find(([id]) => id === sceneId)?.[1];
    return points && new GroundGrid(points).moved(plus([0, 0], offset, -1));
  }
}
