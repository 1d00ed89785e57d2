import { inTurn } from '../core/input.ts';
import type { GridLayout, Rectangle } from './grid-layout.ts';
import type { Selection } from './selection.svelte.ts';

/** A hand that means to click moves less than this. */
const DRAG_PX = 6;

interface Grid {
  scroller: HTMLElement;
  layout: GridLayout;
  ids: number[];
  selection: Selection;
}

/** Click, shift-click, control-click, and dragging a band, which scrolls the grid when it leaves it. */
export class PointerSelection {
  band = $state.raw<Rectangle>();
  readonly #grid: () => Grid;

  constructor(grid: () => Grid) {
    this.#grid = grid;
  }

  #place({ clientX, clientY }: PointerEvent): { left: number; top: number } {
    const { scroller } = this.#grid();
    const { left, top } = scroller.getBoundingClientRect();
    return { left: Math.min(clientX - left, scroller.clientWidth), top: clientY - top + scroller.scrollTop };
  }

  press(down: PointerEvent): void {
    if (down.button !== 0) return;
    const { scroller, layout, ids, selection } = this.#grid();
    const start = this.#place(down);
    const kept = down.ctrlKey || down.metaKey || down.shiftKey ? selection.ids : [];

    const [index] = layout.touching({ ...start, width: 0, height: 0 });
    inTurn(() => this.#pick(ids[index], down));

    let latest = down;
    const released = new AbortController();
    const { signal } = released;
    addEventListener('pointermove', (event) => this.#stretch(start, (latest = event), kept), { signal });
    for (const ending of ['pointerup', 'pointercancel']) addEventListener(ending, () => released.abort(), { signal });

    const scrollAtEdge = (): void => {
      if (signal.aborted) return void (this.band = undefined);
      const { top, bottom } = scroller.getBoundingClientRect();
      const beyond = Math.min(0, latest.clientY - top) + Math.max(0, latest.clientY - bottom);
      if (beyond !== 0) {
        scroller.scrollTop += beyond / 2;
        this.#stretch(start, latest, kept);
      }
      requestAnimationFrame(scrollAtEdge);
    };
    scrollAtEdge();
  }

  /** By its id, since an undo that is under way may move the chip, and would then select others over it. */
  #pick(id: number | undefined, { ctrlKey, metaKey, shiftKey }: PointerEvent): void {
    const { ids, selection } = this.#grid();
    const [index, adding] = [ids.indexOf(id ?? NaN), ctrlKey || metaKey];
    if (index < 0) selection.set(adding || shiftKey ? selection.ids : []);
    else if (shiftKey) selection.extend(index, adding);
    else if (adding) selection.toggle(index);
    else selection.only(index);
  }

  #stretch(start: { left: number; top: number }, pointer: PointerEvent, kept: number[]): void {
    const { layout, ids, selection } = this.#grid();
    const end = this.#place(pointer);
    const [width, height] = [Math.abs(end.left - start.left), Math.abs(end.top - start.top)];
    if (!this.band && Math.hypot(width, height) < DRAG_PX) return;
    this.band = { left: Math.min(start.left, end.left), top: Math.min(start.top, end.top), width, height };
    selection.set(kept.concat(layout.touching(this.band).map((index) => ids[index])));
  }
}
