// A sketch is a field at a quarter of its resolution. One product of sketches tells which classes are worth a closer look.
import { cross, range } from 'd3-array';
import { FIELD_SIDE, placeOf, emptyField, type Field } from './field.ts';
import type { RegisteredPart } from './part.ts';
import { MAX_EXTENT, Window } from './window.ts';

const STEP = 4;
const OFFSETS = range(-MAX_EXTENT, MAX_EXTENT + 1, STEP);
const CELLS = cross(OFFSETS, OFFSETS, (y, x) => ({ x, y })).filter(({ x, y }) => Math.hypot(x, y) <= MAX_EXTENT + 1);
const PLACES = Int32Array.from(CELLS, ({ x, y }) => placeOf(x, y));
const MIRRORED_PLACES = Int32Array.from(CELLS, ({ x, y }) => placeOf(-x, y));

export const SKETCH_SIZE = CELLS.length;

/** Writes a unit-length sketch from `start` on. It reads only the pixels that windows sample. */
function writeSketch(field: Field, places: Int32Array, into: Float32Array, start: number): void {
  const row = (place: number): number => field[place - 2] + 2 * field[place] + field[place + 2];
  let energy = 0;
  for (let cell = 0; cell < SKETCH_SIZE; cell++) {
    const value = row(places[cell] - 2 * FIELD_SIDE) + 2 * row(places[cell]) + row(places[cell] + 2 * FIELD_SIDE);
    into[start + cell] = value;
    energy += value * value;
  }
  const gain = energy && 1 / Math.sqrt(energy);
  for (let cell = 0; cell < SKETCH_SIZE; cell++) into[start + cell] *= gain;
}

/** [fields, 2, SKETCH_SIZE]: each field's sketch, and that of its mirror image. */
export function fieldSketches(fields: Field[]): Float32Array {
  const sketches = new Float32Array(2 * fields.length * SKETCH_SIZE);
  fields.forEach((field, i) => {
    writeSketch(field, PLACES, sketches, 2 * i * SKETCH_SIZE);
    writeSketch(field, MIRRORED_PLACES, sketches, (2 * i + 1) * SKETCH_SIZE);
  });
  return sketches;
}

/** [atoms, SKETCH_SIZE] */
export function atomSketches({ extent, atoms }: RegisteredPart): Float32Array {
  const { places, size } = new Window(extent);
  const field = emptyField();
  const sketches = new Float32Array((atoms.length / size) * SKETCH_SIZE);
  for (let atom = 0; atom * size < atoms.length; atom++) {
    for (let i = 0; i < size; i++) field[places[i]] = atoms[atom * size + i];
    writeSketch(field, PLACES, sketches, atom * SKETCH_SIZE);
  }
  return sketches;
}
