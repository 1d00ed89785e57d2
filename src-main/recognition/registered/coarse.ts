// A field downsampled to a quarter of its resolution, where a shift of a pixel or two hardly shows. One product of
// these tells which classes, and which of their atoms, are worth a full match.
import { scratch } from '../../preprocess/scratch.ts';
import { roundedCount, roundedLength } from '../../tensor/rounded-count.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { emptyField, FIELD_SIDE, type Field } from './field.ts';
import { MAX_EXTENT, Window } from './window.ts';

const CELLS = new Window({ across: MAX_EXTENT, above: MAX_EXTENT, below: MAX_EXTENT }, 4);

/** Writes the cells, at unit length, from `start` on. It reads only the pixels that windows sample. */
function writeDownsampled(field: Field, into: Float32Array, start: number): void {
  const { places, size } = CELLS;
  const row = (place: number): number => field[place - 2] + 2 * field[place] + field[place + 2];
  let energy = 0;
  for (let cell = 0; cell < size; cell++) {
    const value = row(places[cell] - 2 * FIELD_SIDE) + 2 * row(places[cell]) + row(places[cell] + 2 * FIELD_SIDE);
    into[start + cell] = value;
    energy += value * value;
  }
  const gain = energy && 1 / Math.sqrt(energy);
  for (let cell = 0; cell < size; cell++) into[start + cell] *= gain;
}

/** Each class on a field's shortlist asks for its cells again. */
const cellsByField = new WeakMap<Field, Float32Array>();

export function cellsOf(fields: Field[]): Float32Array[] {
  const rows = new Float32Array(fields.filter((field) => !cellsByField.has(field)).length * CELLS.size);
  let start = 0;
  return fields.map((field) => {
    if (!cellsByField.has(field)) {
      writeDownsampled(field, rows, start);
      cellsByField.set(field, rows.subarray(start, (start += CELLS.size)));
    }
    return cellsByField.get(field)!;
  });
}

const rowMemory = scratch(Float32Array);

/** [fields, cells], padded with rows that mean nothing. It holds only until the next call. */
export function stacked(cells: Float32Array[]): Tensor2D {
  const count = roundedCount(cells.length);
  const rows = rowMemory(count * CELLS.size);
  cells.forEach((row, i) => rows.set(row, i * CELLS.size));
  return tf.tensor2d(rows, [count, CELLS.size]);
}

/** [atoms, window samples] to [2 · atoms, cells]: the atoms, their mirror images, then rows of zeros. */
export function coarseAtoms(atoms: Float32Array, { places, size }: Window): Tensor2D {
  const count = atoms.length / size;
  const field = emptyField();
  const rows = new Float32Array(count * CELLS.size);
  const padded = new Float32Array(roundedLength(2 * count) * CELLS.size);
  for (let atom = 0; atom < count; atom++) {
    for (let i = 0; i < size; i++) field[places[i]] = atoms[atom * size + i];
    writeDownsampled(field, rows, atom * CELLS.size);
  }
  padded.set(CELLS.withMirrorImages(rows));
  return tf.tensor2d(padded, [padded.length / CELLS.size, CELLS.size]);
}
