// A class's atoms, and how they rebuild a field: at its best shift, as a weighted sum of the few that are most like it.
import { greatest, range } from 'd3-array';
import { solve } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Field } from './field.ts';
import type { Views } from './part.ts';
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

  /**
   * With `heldOut`, each field's nearest prototype is left out in all its turns. A training chip then fits as a new one
   * would.
   */
  match(fields: Field[], heldOut = false): Match[] {
    const [atomCount, size] = this.#tensor.shape;
    const viewCount = fields.length * SHIFTS.length;
    const views = new Float32Array(viewCount * size);
    const energies = new Float32Array(viewCount).map((_, view) =>
      this.window.read(fields[Math.floor(view / SHIFTS.length)], view % SHIFTS.length, views, view * size),
    );
    const dots = withTensors(() =>
      tf.tensor2d(views, [viewCount, size]).matMul(this.#tensor, false, true).dataSync<'float32'>(),
    );

    const neighbours = Math.min(NEIGHBOURS, atomCount);
    const trialCount = fields.length * SHIFTS_SOLVED;
    const shifts = new Int32Array(trialCount);
    const chosen = new Int32Array(trialCount * neighbours);
    const systems = new Float32Array(trialCount * neighbours ** 2);
    const targets = new Float32Array(trialCount * neighbours);
    const peaks = new Float32Array(SHIFTS.length);
    for (let field = 0; field < fields.length; field++) {
      const firstView = field * SHIFTS.length;
      const own = dots.subarray(firstView * atomCount, (firstView + SHIFTS.length) * atomCount);
      if (heldOut) this.#dropNearestPrototype(own);
      for (let shift = 0, at = 0; shift < SHIFTS.length; shift++) {
        let peak = 0;
        for (let atom = 0; atom < atomCount; atom++, at++) if (own[at] > peak) peak = own[at];
        peaks[shift] = peak && peak / Math.sqrt(energies[firstView + shift]);
      }
      chooseLargest(peaks, shifts.subarray(field * SHIFTS_SOLVED, (field + 1) * SHIFTS_SOLVED));
      for (let trial = field * SHIFTS_SOLVED; trial < (field + 1) * SHIFTS_SOLVED; trial++) {
        const row = own.subarray(shifts[trial] * atomCount, (shifts[trial] + 1) * atomCount);
        const atoms = chosen.subarray(trial * neighbours, (trial + 1) * neighbours);
        chooseLargest(row, atoms);
        for (let i = 0, at = trial * neighbours ** 2; i < neighbours; i++) {
          targets[trial * neighbours + i] = Math.max(row[atoms[i]], 0);
          for (let j = 0; j < neighbours; j++) {
            const isUsed = row[atoms[i]] > 0 && row[atoms[j]] > 0;
            systems[at++] = (isUsed ? this.#overlaps[atoms[i] * atomCount + atoms[j]] : 0) + (i === j ? RIDGE : 0);
          }
        }
      }
    }

    const solutions = withTensors(() => {
      const matrices = tf.tensor3d(systems, [trialCount, neighbours, neighbours]);
      return solve(matrices, tf.tensor3d(targets, [trialCount, neighbours, 1])).dataSync<'float32'>();
    });
    return fields.map((_, field) => {
      const trials = range(field * SHIFTS_SOLVED, (field + 1) * SHIFTS_SOLVED).map((trial): Match => {
        const weights = solutions.subarray(trial * neighbours, (trial + 1) * neighbours);
        const accounted = weights.reduce((sum, weight, i) => sum + weight * targets[trial * neighbours + i], 0);
        return {
          explained: accounted && accounted / energies[field * SHIFTS.length + shifts[trial]],
          energy: energies[field * SHIFTS.length],
          shift: shifts[trial],
          atoms: chosen.subarray(trial * neighbours, (trial + 1) * neighbours),
          weights,
        };
      });
      return greatest(trials, (trial) => trial.explained)!;
    });
  }

  /** Zeroes, in one field's `dots` [shifts, atoms], every atom that stems from the prototype with the largest. */
  #dropNearestPrototype(dots: Float32Array): void {
    const nearest = new Int32Array(1);
    chooseLargest(dots, nearest);
    for (let at = nearest[0] % this.#prototypeCount; at < dots.length; at += this.#prototypeCount) dots[at] = 0;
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
