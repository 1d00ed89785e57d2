import { union } from 'd3-array';
import Projection from 'ol/proj/Projection.js';
import { TILE_PX, topLevelOf } from '../../src-preload/shared/display.ts';
import { plus, type GroundGrid } from '../../src-preload/shared/ground-grid.ts';
import { boxAround } from '../../src-preload/shared/oriented-box.ts';
import type { Point } from '../../src-preload/shared/terms.ts';
import { api } from '../core/api.ts';
import { messageOf } from '../core/toasts.svelte.ts';
import { session } from '../scenes/session.svelte.ts';
import { SceneTiles } from '../scenes/tiles.ts';

/** Several screens' worth. */
const KEPT_TILES = 200;
const MOST_DRAWN_TILES = 100;

/** Turned pixels that are drawn as squares look like noise, until they are this large on the screen. */
const CRISP_ZOOM = 8;

/** A pass's pixels, drawn north up on the ground, whatever its own grid. */
export class PassPicture {
  /** Grows whenever there is something new to draw. */
  paintings = $state(0);
  failure = $state<string>();
  #tiles?: SceneTiles;
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- it only keeps tiles alive
  readonly #kept = new Set<HTMLCanvasElement>();
  readonly #closing = new AbortController();

  constructor(sceneId: number) {
    this.#open(sceneId).catch((error) => this.#fail(error));
  }

  /** `corners` are those of the view on the ground, and `resolution` is in metres to a pixel of the screen. */
  draw(
    context: CanvasRenderingContext2D,
    grid: GroundGrid,
    corners: Point[],
    toScreen: (point: Point) => Point,
    resolution: number,
  ): void {
    const tiles = this.#tiles;
    if (!tiles) return;
    const [x0, y0, x1, y1] = boxAround(corners.map((corner) => grid.toPixel(corner)));
    const [left, top, right, bottom] = [
      Math.max(x0, 0),
      Math.max(y0, 0),
      Math.min(x1, grid.width),
      Math.min(y1, grid.height),
    ];
    if (left >= right || top >= bottom) return;
    const coarsest = topLevelOf(grid);
    const wanted = Math.max(
      Math.round(Math.log2(resolution / devicePixelRatio / grid.pixelM)),
      Math.ceil(Math.log2(((right - left) * (bottom - top)) / TILE_PX ** 2 / MOST_DRAWN_TILES) / 2),
      0,
    );
    context.imageSmoothingEnabled = resolution > grid.pixelM / CRISP_ZOOM;

    // Coarser tiles stand in while finer ones load, and close the seams between turned ones.
    for (const level of union([coarsest, Math.min(wanted + 1, coarsest), Math.min(wanted, coarsest)])) {
      const side = TILE_PX * 2 ** level;
      for (let row = Math.floor(top / side); row * side < bottom; row++) {
        for (let column = Math.floor(left / side); column * side < right; column++) {
          const nearest = (middle: number, index: number): number =>
            Math.min(Math.max(middle, index * side), (index + 1) * side);
          const anchor: Point = [nearest((left + right) / 2, column), nearest((top + bottom) / 2, row)];
          const at = toScreen(grid.toGround(anchor));
          const [across, down] = grid
            .stepsAt(anchor)
            .map((step) => plus(toScreen(plus(grid.toGround(anchor), step)), at, -1));
          context.save();
          context.transform(...across, ...down, ...at);
          context.drawImage(
            this.#keep(tiles.tileAt(level, column, row)),
            column * side - anchor[0],
            row * side - anchor[1],
            side,
            side,
          );
          context.restore();
        }
      }
    }
  }

  close(): void {
    this.#closing.abort();
  }

  #keep(tile: HTMLCanvasElement): HTMLCanvasElement {
    this.#kept.delete(tile);
    this.#kept.add(tile);
    if (this.#kept.size > KEPT_TILES) this.#kept.delete(this.#kept.values().next().value!);
    return tile;
  }

  #fail(error: unknown): void {
    if (!this.#closing.signal.aborted) this.failure = messageOf(error);
  }

  async #open(id: number): Promise<void> {
    const view = await api.scenes.open({ id });
    if (view.state !== 'ready')
      throw new Error(
        `Its file has ${view.state === 'missing' ? 'moved' : 'changed'}. Open it in Scenes to relink it.`,
      );
    const projection = new Projection({ code: 'scene', units: 'pixels', extent: [0, -view.height, view.width, 0] });
    const tiles = new SceneTiles(view, projection, (error) => this.#fail(error));
    tiles.layer.on('change', () => queueMicrotask(() => this.paintings++));
    tiles.setStretch(view.stretches[session().remap ?? view.remap]);
    this.#tiles = tiles;
    if (view.refinedRows === view.height) return;
    for await (const rows of await api.scenes.refine({ key: view.key }, { signal: this.#closing.signal }))
      tiles.setRefinedRows(rows);
  }
}
