import type { Aperture, Centre, Field } from './model.ts';

export interface Peak {
  row: number;
  column: number;
  power: number;
  interest: number;
}

export type Area = (row: number, column: number) => boolean;

/** Finds the pixel whose power times its interest is greatest. Only the rows that have changed are searched again. */
export class Peaks {
  readonly #field: Field;
  readonly #aperture: Aperture;
  readonly #positiveOnly: boolean;
  readonly #isSought?: Area;
  readonly #interests: Float64Array;
  /** Each row's best, or NaN once the row has changed, and its column. */
  readonly #bests: Float64Array;
  readonly #columns: Int32Array;

  constructor(field: Field, aperture: Aperture, interest: number, positiveOnly: boolean, isSought?: Area) {
    this.#isSought = isSought;
    this.#field = field;
    this.#aperture = aperture;
    this.#positiveOnly = positiveOnly;
    this.#interests = new Float64Array(field.real.length).fill(interest);
    this.#bests = new Float64Array(field.rows).fill(NaN);
    this.#columns = new Int32Array(field.rows);
  }

  /** To be called when a centre has been drawn in the field, or taken from it. */
  changed({ row, reach }: Centre): void {
    this.#bests.fill(NaN, Math.max(row - reach, 0), row + reach + 1);
  }

  /** Sets the interest of the pixels within some resolution cells of a centre. */
  setInterest({ row, column, length }: Centre, cells: number, interest: number): void {
    const { rows, columns } = this.#field;
    const [down, across] = [cells / this.#aperture.range.width, cells / this.#aperture.cross.width + length / 2];
    const [left, right] = [Math.max(Math.ceil(column - across), 0), Math.min(column + across + 1, columns)];
    for (let near = Math.max(Math.ceil(row - down), 0); near <= Math.min(row + down, rows - 1); near++) {
      this.#interests.fill(interest, near * columns + left, near * columns + right);
      this.#bests[near] = NaN;
    }
  }

  next(): Peak | undefined {
    const { rows, columns, real, imaginary } = this.#field;
    const [bests, interests] = [this.#bests, this.#interests];
    let bestRow = 0;
    for (let row = 0; row < rows; row++) {
      if (Number.isNaN(bests[row])) {
        let best = 0;
        for (let i = row * columns; i < (row + 1) * columns; i++) {
          const weighted = interests[i] * (real[i] * real[i] + imaginary[i] * imaginary[i]);
          if (weighted <= best || (this.#positiveOnly && real[i] < 0)) continue;
          if (this.#isSought?.(row, i - row * columns) === false) continue;
          best = weighted;
          this.#columns[row] = i - row * columns;
        }
        bests[row] = best;
      }
      if (bests[row] > bests[bestRow]) bestRow = row;
    }
    if (bests[bestRow] === 0) return undefined;
    const column = this.#columns[bestRow];
    const interest = interests[bestRow * columns + column];
    return { row: bestRow, column, power: bests[bestRow] / interest, interest };
  }
}
