// The model works with range growing down the rows and the spectrum centred. This turns a chip to that frame and back.
import type { RangeDirection } from '../../src-preload/shared/terms.ts';
import type { Pixels } from '../imagery/pixels.ts';
import { emptyField, type Field } from './model.ts';

/** The steps in x and y of one row and of one column of the field. Each is a turn, so angles keep their sense. */
const STEPS: Record<RangeDirection, { row: [number, number]; column: [number, number] }> = {
  down: { row: [0, 1], column: [1, 0] },
  up: { row: [0, -1], column: [-1, 0] },
  right: { row: [1, 0], column: [0, -1] },
  left: { row: [-1, 0], column: [0, 1] },
};

export class Frame {
  readonly rows: number;
  readonly columns: number;
  /** Whether range runs along x. */
  readonly sideways: boolean;
  readonly #width: number;
  readonly #height: number;
  readonly #steps: (typeof STEPS)[RangeDirection];

  constructor(width: number, height: number, direction: RangeDirection) {
    this.#width = width;
    this.#height = height;
    this.#steps = STEPS[direction];
    this.sideways = this.#steps.row[0] !== 0;
    [this.rows, this.columns] = this.sideways ? [width, height] : [height, width];
  }

  /** The [x, y] in the chip of a place in the field. */
  place(row: number, column: number): [number, number] {
    const { row: down, column: right } = this.#steps;
    const [fromMiddleRow, fromMiddleColumn] = [row - (this.rows - 1) / 2, column - (this.columns - 1) / 2];
    return [
      (this.#width - 1) / 2 + fromMiddleRow * down[0] + fromMiddleColumn * right[0],
      (this.#height - 1) / 2 + fromMiddleRow * down[1] + fromMiddleColumn * right[1],
    ];
  }

  /** Copies each value of the field's order from, or to, its place in the chip's order. */
  #copy(from: ArrayLike<number>, to: Float32Array | Float64Array, intoField: boolean): void {
    const step = this.#steps.column[0] + this.#steps.column[1] * this.#width;
    for (let row = 0; row < this.rows; row++) {
      const [x, y] = this.place(row, 0);
      for (let i = row * this.columns, j = y * this.#width + x; i < (row + 1) * this.columns; i++, j += step) {
        if (intoField) to[i] = from[j];
        else to[j] = from[i];
      }
    }
  }

  fieldOf({ values, imaginary }: Pick<Pixels, 'values' | 'imaginary'>): Field {
    const field = emptyField(this.rows, this.columns);
    this.#copy(values, field.real, true);
    if (imaginary) this.#copy(imaginary, field.imaginary, true);
    return field;
  }

  pixelsOf(field: Field): Required<Pixels> & { values: Float32Array } {
    const [values, imaginary] = [new Float32Array(field.real.length), new Float32Array(field.real.length)];
    this.#copy(field.real, values, false);
    this.#copy(field.imaginary, imaginary, false);
    return { width: this.#width, height: this.#height, values, imaginary };
  }
}

/** Moves a field's spectrum, in place, by the given cycles per row and per column. */
export function shiftSpectrum({ rows, columns, real, imaginary }: Field, perRow: number, perColumn: number): void {
  const [stepCosine, stepSine] = [Math.cos(2 * Math.PI * perColumn), Math.sin(2 * Math.PI * perColumn)];
  for (let row = 0; row < rows; row++) {
    let cosine = Math.cos(2 * Math.PI * perRow * row);
    let sine = Math.sin(2 * Math.PI * perRow * row);
    for (let i = row * columns; i < (row + 1) * columns; i++) {
      const re = real[i] * cosine - imaginary[i] * sine;
      imaginary[i] = real[i] * sine + imaginary[i] * cosine;
      real[i] = re;
      const nextCosine = cosine * stepCosine - sine * stepSine;
      sine = sine * stepCosine + cosine * stepSine;
      cosine = nextCosine;
    }
  }
}
