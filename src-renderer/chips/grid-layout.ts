const GAP = 6;
const MARGIN = 10;
const CAPTION = 22;

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);

/** Where each of `count` tiles lies, in pixels from the top left of the whole grid. Tiles grow to fill a row. */
export class GridLayout {
  readonly columns: number;
  readonly rowPitch: number;
  readonly height: number;
  readonly #count: number;
  readonly #columnPitch: number;

  constructor(count: number, width: number, leastTile: number) {
    const room = Math.max(width - 2 * MARGIN, leastTile) + GAP;
    this.#count = count;
    this.columns = Math.floor(room / (leastTile + GAP));
    this.#columnPitch = Math.floor(room / this.columns);
    this.rowPitch = this.#columnPitch + CAPTION;
    this.height = Math.ceil(count / this.columns) * this.rowPitch + 2 * MARGIN;
  }

  tile(index: number): Rectangle {
    return {
      left: MARGIN + (index % this.columns) * this.#columnPitch,
      top: MARGIN + Math.floor(index / this.columns) * this.rowPitch,
      width: this.#columnPitch - GAP,
      height: this.rowPitch - GAP,
    };
  }

  /** The indices of the tiles that a rectangle touches. */
  touching({ left, top, width, height }: Rectangle): number[] {
    const span = (start: number, length: number, pitch: number, limit: number): number[] =>
      range(
        Math.max(0, Math.floor((start - MARGIN + GAP) / pitch)),
        Math.min(limit, Math.floor((start + length - MARGIN) / pitch) + 1),
      );
    const columns = span(left, width, this.#columnPitch, this.columns);
    return span(top, height, this.rowPitch, Infinity)
      .flatMap((row) => columns.map((column) => row * this.columns + column))
      .filter((index) => index < this.#count);
  }
}
