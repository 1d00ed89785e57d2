/* eslint-disable svelte/prefer-svelte-reactivity -- The set is replaced whole: one signal, not one for each chip. */

/** Which chips of a list are selected. It follows ids, so it holds while the list changes beneath it. */
export class Selection {
  #list: () => number[] = () => [];
  #chosen = $state.raw<ReadonlySet<number>>(new Set());
  #cursor = $state.raw({ id: NaN, index: 0 });
  #anchor = this.#cursor;

  /** Only what is in the list counts, so that no action reaches a chip that has left the view. */
  readonly ids = $derived(this.#chosen.size > 0 ? this.#list().filter((id) => this.#chosen.has(id)) : []);
  readonly cursor = $derived(this.#find(this.#cursor));

  constructor(list: () => number[]) {
    this.#list = list;
  }

  /** Where a chip now stands or, if it has left the list, the place that it had. */
  #find({ id, index }: { id: number; index: number }): number {
    const found = this.#list().indexOf(id);
    return found >= 0 ? found : Math.min(index, this.#list().length - 1);
  }

  has(id: number): boolean {
    return this.#chosen.has(id);
  }

  set(ids: number[]): void {
    this.#chosen = new Set(ids);
  }

  /** Moves the cursor and leaves the selection as it is. */
  point(index: number): void {
    const within = Math.max(0, Math.min(index, this.#list().length - 1));
    this.#cursor = { id: this.#list()[within], index: within };
  }

  only(index: number): void {
    this.point(index);
    this.#anchor = this.#cursor;
    this.set([this.#cursor.id]);
  }

  /** Selects those of these chips that are in the list, if any are. */
  show(ids: number[]): void {
    const wanted = new Set(ids);
    const first = this.#list().findIndex((id) => wanted.has(id));
    if (first < 0) return;
    this.only(first);
    this.#chosen = wanted;
  }

  /** Selects the chip after this one. */
  passOn(id: number): void {
    const index = this.#list().indexOf(id);
    this.only(index < 0 ? this.cursor : index + 1);
  }

  toggle(index: number): void {
    this.point(index);
    const { id } = (this.#anchor = this.#cursor);
    this.set(this.has(id) ? this.ids.filter((other) => other !== id) : [...this.ids, id]);
  }

  /** Selects from the last chip that was picked alone up to `index`. */
  extend(index: number, keep = false): void {
    this.point(index);
    const ends = [this.#find(this.#anchor), this.cursor];
    const range = this.#list().slice(Math.min(...ends), Math.max(...ends) + 1);
    this.set(keep ? this.ids.concat(range) : range);
  }
}
