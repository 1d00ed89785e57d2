// The model works with range growing down the rows and the spectrum centred. This turns a chip to that frame and back.
import type { Geometry } from '../../src-preload/shared/terms.ts';
import type { Pixels, Size } from '../imagery/pixels.ts';
import { isOblique, Orientation, type Point } from '../preprocess/orientation.ts';
import { copyMapped, Lanczos, type Mapping } from '../preprocess/resample.ts';
import { emptyField, type Field } from './model.ts';

/** A complex image fills most of its band, which a shorter kernel would taper. */
const lanczos = new Lanczos(8);

/** The middle of a field's spectrum, in cycles per row and per column: the mean advance of its phase. */
function centroidOf({ rows, columns, real, imaginary }: Field): [perRow: number, perColumn: number] {
  const advanceOver = (lag: number): number => {
    let [cosine, sine] = [0, 0];
    for (let i = lag; i < rows * columns; i++) {
      cosine += real[i] * real[i - lag] + imaginary[i] * imaginary[i - lag];
      sine += imaginary[i] * real[i - lag] - real[i] * imaginary[i - lag];
    }
    return Math.atan2(sine, cosine) / (2 * Math.PI);
  };
  return [advanceOver(columns), advanceOver(1)];
}

/** Interpolates with the spectrum centred, where the kernel passes it, and then gives it its carrier back. */
function interpolated(source: Field, mapping: Mapping, size: Size): Field {
  const [perRow, perColumn] = centroidOf(source);
  const centred = structuredClone(source);
  shiftSpectrum(centred, -perRow, -perColumn);
  const [real, imaginary] = [centred.real, centred.imaginary].map((values) =>
    lanczos.resample({ width: source.columns, height: source.rows, values }, mapping, size),
  );
  const field = emptyField(size.height, size.width);
  for (let i = 0; i < real.length; i++) {
    if (Number.isNaN(real[i])) continue;
    const [x, y] = mapping(i % size.width, Math.floor(i / size.width));
    const phase = 2 * Math.PI * (perColumn * x + perRow * y);
    field.real[i] = real[i] * Math.cos(phase) - imaginary[i] * Math.sin(phase);
    field.imaginary[i] = real[i] * Math.sin(phase) + imaginary[i] * Math.cos(phase);
  }
  return field;
}

/** Of an oblique chip it holds the largest square that has no gap. */
export class Frame {
  readonly rows: number;
  readonly columns: number;
  readonly geometry: Geometry;
  readonly #grid: Orientation;

  constructor(width: number, height: number, geometry: Geometry) {
    this.geometry = geometry;
    this.#grid = new Orientation({ width, height, geometry }, 'down', { inside: true });
    [this.rows, this.columns] = [this.#grid.height, this.#grid.width];
  }

  /** The [x, y] in the chip of a place in the field. */
  place(row: number, column: number): Point {
    return this.#grid.inImage(column, row);
  }

  #mapped(source: Field, mapping: Mapping, { width, height }: Size): Field {
    if (isOblique(this.geometry)) return interpolated(source, mapping, { width, height });
    const field = emptyField(height, width);
    for (const part of ['real', 'imaginary'] as const) {
      const from = { width: source.columns, height: source.rows, values: source[part] };
      copyMapped(from, mapping, { width, height, values: field[part] });
    }
    return field;
  }

  fieldOf({ values, imaginary }: Pick<Pixels, 'values' | 'imaginary'>): Field {
    const source = emptyField(this.#grid.image.height, this.#grid.image.width);
    source.real.set(values);
    if (imaginary) source.imaginary.set(imaginary);
    return this.#mapped(source, (x, y) => this.#grid.inImage(x, y), this.#grid);
  }

  pixelsOf(field: Field): Required<Pixels> & { values: Float32Array } {
    const { real, imaginary } = this.#mapped(field, (x, y) => this.#grid.inGrid(x, y), this.#grid.image);
    return { ...this.#grid.image, values: new Float32Array(real), imaginary: new Float32Array(imaginary) };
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
