// A class's atoms, and how they rebuild a field: at its best shift, as a weighted sum of the few that are most like it.
import { maxIndex, range } from 'd3-array';
import { identity, solve } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D, type Tensor3D } from '../../tensor/tensorflow.ts';
import type { Field } from './field.ts';
import type { Views } from './part.ts';
import { scratch } from './scratch.ts';
import { atomSketches, fieldSketches } from './sketch.ts';
import { WIDE_SHIFTS, Window } from './window.ts';

/** Enough atoms to span the aspects about a chip's own. More would start to rebuild other targets too. */
const NEIGHBOURS = 16;

/** Keeps nearly equal atoms from cancelling each other with large weights. */
const RIDGE = 0.04;

/** Enough for fast products, and few enough that their views stay in the processor's cache. */
const BATCH_CHIPS = 32;

export interface Match {
  /** The share of the window's energy that the atoms account for. */
  explained: number;
  /** Of the unshifted window. */
  energy: number;
  shift: number;
  atoms: Int32Array;
  weights: Float32Array;
}

/** Speckle leaves about this share of any real chip unexplained, so closer matches are told apart little further. */
const NOISE_SHARE = 0.03;

/** The scale on which classes are compared: 0 where nothing is explained, and 1 more for each factor of e less left. */
export const fitOf = (explained: number): number => -Math.log(1 - (1 - NOISE_SHARE) * explained);

/** The indices of the NEIGHBOURS largest values. */
function largest(values: Float32Array): Int32Array {
  const chosen = new Int32Array(NEIGHBOURS);
  let filled = 0;
  let bar = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value <= bar) continue;
    let slot = filled < NEIGHBOURS ? filled++ : filled - 1;
    for (; slot > 0 && values[chosen[slot - 1]] < value; slot--) chosen[slot] = chosen[slot - 1];
    chosen[slot] = index;
    if (filled === NEIGHBOURS) bar = values[chosen[filled - 1]];
  }
  return chosen;
}

const viewMemory = scratch(Float32Array);

export class Atoms implements Disposable {
  readonly window: Window;
  /** [atoms, sketch cells], mirror images included. */
  readonly sketches: Tensor2D;
  readonly #views: Views;
  #values?: Tensor2D;

  constructor(views: Views) {
    this.window = new Window(views.extent);
    this.sketches = atomSketches(views.atoms, this.window);
    this.#views = views;
  }

  /** [atoms, window samples], mirror images included. It is made when it is first needed. */
  get #matrix(): Tensor2D {
    const shape: [number, number] = [this.sketches.shape[0], this.window.size];
    return (this.#values ??= tf.keep(tf.tensor2d(this.window.withMirrorImages(this.#views.atoms), shape)));
  }

  /** The prototype that an atom is a turn or a mirror image of. */
  prototypeOf(atom: number): number {
    return atom % this.#views.chipCounts.length;
  }

  /** `leftOut` names, for each field, a prototype whose atoms may not be used. */
  match(fields: Field[], leftOut?: number[]): Match[] {
    return range(0, fields.length, BATCH_CHIPS).flatMap((first) => {
      const batch = fields.slice(first, first + BATCH_CHIPS);
      return this.#rebuilt(batch, this.#neighbours(batch, leftOut?.slice(first)));
    });
  }

  /** For each field, the atoms whose sketches are most like its own. */
  #neighbours(fields: Field[], leftOut?: number[]): Int32Array[] {
    const atomCount = this.sketches.shape[0];
    const cosines = withTensors(() => fieldSketches(fields).matMul(this.sketches, false, true).dataSync<'float32'>());
    return fields.map((_, i) => {
      const own = cosines.subarray(i * atomCount, (i + 1) * atomCount);
      return largest(leftOut ? own.map((cosine, atom) => (this.prototypeOf(atom) === leftOut[i] ? -1 : cosine)) : own);
    });
  }

  /** Ridge regression of each shifted window x on the atoms A: w = (A Aᵀ + λI)⁻¹ A x, which explains wᵀA x. */
  #rebuilt(fields: Field[], neighbours: Int32Array[]): Match[] {
    const { size } = this.window;
    const shiftCount = WIDE_SHIFTS.length;
    const views = viewMemory(fields.length * shiftCount * size);
    const energies = fields.map((field, i) =>
      WIDE_SHIFTS.map((_, shift) => this.window.read(field, shift, views, (i * shiftCount + shift) * size)),
    );
    // [fields, NEIGHBOURS, shifts] and [fields, shifts]
    const [weights, accounted] = withTensors(() => {
      const chosen = new Int32Array(fields.length * NEIGHBOURS);
      neighbours.forEach((atoms, i) => chosen.set(atoms, i * NEIGHBOURS));
      const A = this.#matrix.gather(tf.tensor2d(chosen, [fields.length, NEIGHBOURS], 'int32'));
      const x = tf.tensor3d(views, [fields.length, shiftCount, size]);
      const Ax = tf.matMul<Tensor3D>(A, x, false, true);
      const w = solve(A.matMul(A, false, true).add<Tensor3D>(identity(NEIGHBOURS).mul(RIDGE)), Ax);
      return [w.dataSync<'float32'>(), w.mul(Ax).sum(1).dataSync<'float32'>()];
    });
    return neighbours.map((atoms, i) => {
      const shares = energies[i].map((energy, shift) => energy && accounted[i * shiftCount + shift] / energy);
      const shift = maxIndex(shares);
      return {
        explained: shares[shift],
        energy: energies[i][0],
        shift,
        atoms,
        weights: new Float32Array(NEIGHBOURS).map((_, k) => weights[(i * NEIGHBOURS + k) * shiftCount + shift]),
      };
    });
  }

  /** [window samples] */
  reconstruction({ atoms, weights }: Match): Float32Array {
    return withTensors(() => {
      const A = this.#matrix.gather(tf.tensor1d(atoms, 'int32'));
      return tf.tensor2d(weights, [1, NEIGHBOURS]).matMul(A).dataSync<'float32'>();
    });
  }

  [Symbol.dispose](): void {
    this.sketches.dispose();
    this.#values?.dispose();
  }
}
