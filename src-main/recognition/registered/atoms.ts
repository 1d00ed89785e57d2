// A class's atoms, and how they rebuild a field: at its best shift, as a weighted sum of the few that are most like it.
import { maxIndex, range } from 'd3-array';
import { identity, solve } from '../../tensor/kernels.ts';
import { roundedCount } from '../../tensor/rounded-count.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor3D } from '../../tensor/tensorflow.ts';
import type { Reconstruction } from '../recogniser.ts';
import type { Field } from './field.ts';
import type { Views } from './class-model.ts';
import { scratch } from '../../preprocess/scratch.ts';
import { AtomTensors } from './atom-tensors.ts';
import { cellsOf, stacked } from './coarse.ts';
import { WIDE_SHIFTS } from './window.ts';

/** Enough atoms to span the aspects about a chip's own. More would start to rebuild other targets too. */
const NEIGHBOURS = 16;

/** Keeps nearly equal atoms from cancelling each other with large weights. */
const RIDGE = tf.keep(tf.tidy(() => identity(NEIGHBOURS).mul(0.04)));

/** Enough for fast products, and few enough that their views stay in the processor's cache. */
const BATCH_CHIPS = 16;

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

/** The search tries every second shift, and then the eight about the best. Where one is out of reach, the best stands in. */
const EVEN_SHIFTS = range(WIDE_SHIFTS.length).filter(
  (shift) => WIDE_SHIFTS[shift].x % 2 === 0 && WIDE_SHIFTS[shift].y % 2 === 0,
);
const ADJACENT_SHIFTS = WIDE_SHIFTS.map(({ x, y }, shift) =>
  WIDE_SHIFTS.slice(1, 9).map((step) => {
    const found = WIDE_SHIFTS.findIndex((other) => other.x === x + step.x && other.y === y + step.y);
    return found < 0 ? shift : found;
  }),
);

const viewMemory = scratch(Float32Array);

export class Atoms implements Disposable {
  readonly tensors: AtomTensors;
  readonly #views: Views;
  readonly #triesEveryShift: boolean;

  constructor(views: Views, { triesEveryShift = false } = {}) {
    this.tensors = AtomTensors.hold(views);
    this.#views = views;
    this.#triesEveryShift = triesEveryShift;
  }

  /** The prototype that an atom is a turn or a mirror image of. */
  prototypeOf(atom: number): number {
    return atom % this.#views.chipCounts.length;
  }

  /** `leftOut` names, for each field, the prototypes whose atoms may not be used. */
  match(fields: Field[], leftOut?: Set<number>[]): Match[] {
    const neighbours = this.#neighbours(fields, leftOut);
    return range(0, fields.length, BATCH_CHIPS).flatMap((first) =>
      this.#rebuilt(fields.slice(first, first + BATCH_CHIPS), neighbours.slice(first, first + BATCH_CHIPS)),
    );
  }

  /** For each field, the atoms that are most like it when both are downsampled. */
  #neighbours(fields: Field[], leftOut?: Set<number>[]): Int32Array[] {
    const { coarse, count } = this.tensors;
    const [stride] = coarse.shape;
    const cosines = withTensors(() => stacked(cellsOf(fields)).matMul(coarse, false, true).dataSync<'float32'>());
    return fields.map((_, i) => {
      const own = cosines.subarray(i * stride, i * stride + count);
      return largest(leftOut ? own.map((cosine, atom) => (leftOut[i].has(this.prototypeOf(atom)) ? -1 : cosine)) : own);
    });
  }

  /** Ridge regression of each shifted window x on the atoms A: w = (A Aᵀ + λI)⁻¹ A x, which explains wᵀA x. */
  #rebuilt(fields: Field[], neighbours: Int32Array[]): Match[] {
    const { window, full } = this.tensors;
    const [rows, stride] = [roundedCount(fields.length), full.shape[1]];
    return withTensors(() => {
      const chosen = new Int32Array(rows * NEIGHBOURS);
      neighbours.forEach((atoms, i) => chosen.set(atoms, i * NEIGHBOURS));
      const A = full.gather(tf.tensor2d(chosen, [rows, NEIGHBOURS], 'int32'));
      const gram = A.matMul(A, false, true).add<Tensor3D>(RIDGE);

      /** Takes as many shifts for each field, and gives the energy of the first. */
      const bestAmong = (shifts: number[][]): Match[] => {
        const count = shifts[0].length;
        const views = viewMemory(rows * count * stride);
        const energies = fields.map((field, i) =>
          shifts[i].map((shift, k) => window.read(field, shift, views, (i * count + k) * stride)),
        );
        const products = tf.matMul<Tensor3D>(A, tf.tensor3d(views, [rows, count, stride]), false, true);
        // [fields, NEIGHBOURS, shifts]
        const [w, Ax] = [solve(gram, products).dataSync<'float32'>(), products.dataSync<'float32'>()];
        return neighbours.map((atoms, i) => {
          const shares = energies[i].map((energy, k) => {
            let accounted = 0;
            for (let at = i * NEIGHBOURS * count + k, n = 0; n < NEIGHBOURS; n++, at += count)
              accounted += w[at] * Ax[at];
            return energy && accounted / energy;
          });
          const best = maxIndex(shares);
          const weights = new Float32Array(NEIGHBOURS).map((_, n) => w[(i * NEIGHBOURS + n) * count + best]);
          return { explained: shares[best], energy: energies[i][0], shift: shifts[i][best], atoms, weights };
        });
      };

      if (this.#triesEveryShift) return bestAmong(fields.map(() => range(WIDE_SHIFTS.length)));
      const rough = bestAmong(fields.map(() => EVEN_SHIFTS));
      const fine = bestAmong(rough.map(({ shift }) => ADJACENT_SHIFTS[shift]));
      return rough.map((match, i) =>
        fine[i].explained > match.explained ? { ...fine[i], energy: match.energy } : match,
      );
    });
  }

  /** The window of whichever of one chip's fields is matched best, and what the atoms make of it. */
  explain(fields: Field[]): Reconstruction & Pick<Match, 'explained'> {
    const matches = this.match(fields);
    const best = maxIndex(matches, ({ explained }) => explained);
    const { explained, shift, atoms, weights } = matches[best];
    const { window, full } = this.tensors;
    const samples = new Float32Array(window.size);
    window.read(fields[best], shift, samples);
    const rebuilt = withTensors(() => {
      const A = full.gather(tf.tensor1d(atoms, 'int32'));
      return tf.tensor2d(weights, [1, NEIGHBOURS]).matMul(A).dataSync<'float32'>();
    });
    return { explained, window: window.picture(samples), reconstruction: window.picture(rebuilt) };
  }

  [Symbol.dispose](): void {
    this.tensors[Symbol.dispose]();
  }
}
