// A class's atoms, and how they rebuild a field: at its best shift, as a weighted sum of the few that are most like it.
import { maxIndex, range } from 'd3-array';
import { solve } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Field } from './field.ts';
import type { Views } from './part.ts';
import { scratch } from './scratch.ts';
import { SHIFTS, Window } from './window.ts';

/** Enough atoms to span the aspects about a chip's own. More would start to rebuild other targets too. */
const NEIGHBOURS = 10;

/** Keeps nearly equal atoms from cancelling each other with large weights. */
const RIDGE = 0.02;

/** The shift with the best single atom is not always the one with the best sum. */
const SHIFTS_SOLVED = 3;

export interface Match {
  /** The share of the window's energy that the atoms account for. */
  explained: number;
  /** Of the unshifted window. */
  energy: number;
  shift: number;
  atoms: Int32Array;
  weights: Float32Array;
}

/** The scale on which classes are compared: 0 where nothing is explained, and 1 more for each factor of e less left. */
export const fitOf = (explained: number): number => -Math.log(1 - explained);

/** Writes the indices of the largest values into `chosen`, largest first. */
function chooseLargest(values: Float32Array, chosen: Int32Array): void {
  let filled = 0;
  let bar = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value <= bar) continue;
    let slot = filled < chosen.length ? filled++ : filled - 1;
    for (; slot > 0 && values[chosen[slot - 1]] < value; slot--) chosen[slot] = chosen[slot - 1];
    chosen[slot] = index;
    if (filled === chosen.length) bar = values[chosen[filled - 1]];
  }
}

const viewMemory = scratch(Float32Array);

export class Atoms {
  readonly window: Window;
  readonly #prototypeCount: number;
  /** [atoms, window samples], mirror images included. */
  readonly #values: Float32Array;
  readonly #tensor: Tensor2D;
  /** [atoms, atoms] */
  readonly #overlaps: Float32Array;

  constructor({ extent, atoms, chipCounts }: Views) {
    this.window = new Window(extent);
    this.#prototypeCount = chipCounts.length;
    this.#values = this.window.withMirrorImages(atoms);
    this.#tensor = tf.tensor2d(this.#values, [this.#values.length / this.window.size, this.window.size]);
    this.#overlaps = withTensors(() => tf.matMul(this.#tensor, this.#tensor, false, true).dataSync<'float32'>());
  }

  /** `leftOut` names, for each field, a prototype that may not be used in any of its turns. */
  match(fields: Field[], leftOut?: number[]): Match[] {
    const { energies, shifts, dots } = this.#register(fields, leftOut);
    const atomCount = this.#tensor.shape[0];
    const neighbours = Math.min(NEIGHBOURS, atomCount);
    const chosen = new Int32Array(shifts.length * neighbours);
    const systems = new Float32Array(shifts.length * neighbours ** 2);
    const targets = new Float32Array(shifts.length * neighbours);
    const ofTrial = <Values extends Float32Array | Int32Array>(values: Values, trial: number): Values => {
      const length = values.length / shifts.length;
      return values.subarray(trial * length, (trial + 1) * length) as Values;
    };

    for (let trial = 0, at = 0; trial < shifts.length; trial++) {
      const row = ofTrial(dots, trial);
      const atoms = ofTrial(chosen, trial);
      chooseLargest(row, atoms);
      // An atom that is left out, or points away from the field, gets an equation that gives it no weight.
      for (let i = 0; i < neighbours; i++) {
        targets[trial * neighbours + i] = Math.max(row[atoms[i]], 0);
        for (let j = 0; j < neighbours; j++) {
          const isUsed = row[atoms[i]] > 0 && row[atoms[j]] > 0;
          systems[at++] = (isUsed ? this.#overlaps[atoms[i] * atomCount + atoms[j]] : 0) + (i === j ? RIDGE : 0);
        }
      }
    }
    const weights = withTensors(() => {
      const matrices = tf.tensor3d(systems, [shifts.length, neighbours, neighbours]);
      return solve(matrices, tf.tensor3d(targets, [shifts.length, neighbours, 1])).dataSync<'float32'>();
    });

    const explained = new Float32Array(shifts.length).map((_, trial) => {
      let accounted = 0;
      for (let i = trial * neighbours; i < (trial + 1) * neighbours; i++) accounted += weights[i] * targets[i];
      return accounted && accounted / energies[Math.floor(trial / SHIFTS_SOLVED) * SHIFTS.length + shifts[trial]];
    });
    return fields.map((_, field) => {
      const first = field * SHIFTS_SOLVED;
      const best = first + maxIndex(explained.subarray(first, first + SHIFTS_SOLVED));
      return {
        explained: explained[best],
        energy: energies[field * SHIFTS.length],
        shift: shifts[best],
        atoms: ofTrial(chosen, best),
        weights: ofTrial(weights, best),
      };
    });
  }

  /**
   * Finds the shifts at which each field is most like some atom. Gives the window's `energies` [fields, all shifts],
   * those `shifts` [fields, SHIFTS_SOLVED], and its `dots` with the atoms there [fields, SHIFTS_SOLVED, atoms].
   */
  #register(fields: Field[], leftOut?: number[]): { energies: Float32Array; shifts: Int32Array; dots: Float32Array } {
    const [atomCount, size] = this.#tensor.shape;
    const viewCount = fields.length * SHIFTS.length;
    const views = viewMemory(viewCount * size);
    const energies = new Float32Array(viewCount).map((_, view) =>
      this.window.read(fields[Math.floor(view / SHIFTS.length)], view % SHIFTS.length, views, view * size),
    );
    return withTensors(() => {
      let dots = tf.tensor2d(views, [viewCount, size]).matMul(this.#tensor, false, true);
      if (leftOut) {
        const sources = tf.tensor1d(range(atomCount).map((atom) => atom % this.#prototypeCount));
        const allowed = sources.notEqual(tf.tensor3d(leftOut, [fields.length, 1, 1]));
        dots = dots.reshape([fields.length, SHIFTS.length, atomCount]).mul(allowed).reshape(dots.shape);
      }
      const peaks = dots
        .max(1)
        .dataSync<'float32'>()
        .map((peak, view) => peak && peak / Math.sqrt(energies[view]));
      const shifts = new Int32Array(fields.length * SHIFTS_SOLVED);
      for (let field = 0; field < fields.length; field++) {
        const own = peaks.subarray(field * SHIFTS.length, (field + 1) * SHIFTS.length);
        chooseLargest(own, shifts.subarray(field * SHIFTS_SOLVED, (field + 1) * SHIFTS_SOLVED));
      }
      const rows = shifts.map((shift, trial) => Math.floor(trial / SHIFTS_SOLVED) * SHIFTS.length + shift);
      return { energies, shifts, dots: dots.gather(tf.tensor1d(rows, 'int32')).dataSync<'float32'>() };
    });
  }

  /** [window samples] */
  reconstruction({ atoms, weights }: Match): Float32Array {
    const { size } = this.window;
    return new Float32Array(size).map((_, sample) =>
      weights.reduce((sum, weight, i) => sum + weight * this.#values[atoms[i] * size + sample], 0),
    );
  }

  dispose(): void {
    this.#tensor.dispose();
  }
}
