// Minimises the paper's equation 7, ‖Y − XD‖² + λ1‖X‖₁ + λ2‖X − M‖² with unit atoms, by turns in X and in D.
// Chips, codes and atoms are rows here, where the paper has columns.
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { DictionarySettings } from './settings.ts';

type Weights = Pick<DictionarySettings, 'lambda1' | 'lambda2'>;

/** Each round starts from the last one's codes, so a few sweeps keep up with the atoms. */
const SWEEPS_PER_ROUND = 2;

/** All that the objective needs of chips that are gone. They stand in as their reconstructions, with fixed codes. */
export interface CodeStatistics {
  count: number;
  /** [atoms] */
  mean: Float32Array;
  /** XᵀX, [atoms, atoms] */
  moment: Float32Array;
}

export interface Problem {
  /** Y, [chips, size] */
  chips: Tensor2D;
  /** D to start from, [atoms, size] */
  atoms: Tensor2D;
  /** Codes under those atoms. */
  earlier: CodeStatistics;
}

export interface Solution {
  /** D, [atoms, size] */
  atoms: Float32Array;
  /** X, [chips, atoms] */
  codes: Float32Array;
  /** Of these codes and the earlier ones together. */
  statistics: CodeStatistics;
  lossCurve: number[];
}

export const floatsOf = (tensor: Tensor): Float32Array => tensor.dataSync<'float32'>();

function dot(a: Float32Array | Float64Array, b: Float32Array | Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * Equation 8: one sweep of coordinate descent over `codes` [chips, atoms], in place.
 * `fits` is (Y − XD)Dᵀ [chips, atoms], and is kept so; `overlaps` is DDᵀ [atoms, atoms].
 */
function sweepCodes(
  codes: Float32Array,
  fits: Float32Array,
  overlaps: Float32Array,
  mean: Float32Array,
  { lambda1, lambda2 }: Weights,
): void {
  const atomCount = mean.length;
  const threshold = lambda1 / 2;
  for (let row = 0; row < codes.length; row += atomCount) {
    for (let k = 0; k < atomCount; k++) {
      const old = codes[row + k];
      const pull = fits[row + k] + old + lambda2 * mean[k];
      const shrunk = pull > threshold ? pull - threshold : pull < -threshold ? pull + threshold : 0;
      const step = shrunk / (1 + lambda2) - old;
      if (step === 0) continue;
      codes[row + k] = old + step;
      for (let j = 0; j < atomCount; j++) fits[row + j] -= step * overlaps[k * atomCount + j];
    }
  }
}

/** `vector` −= `weights` · `rows`. Four rows a pass make this, the innermost loop, twice as fast. */
function subtractWeighted(vector: Float64Array, rows: Float32Array, weights: Float32Array): void {
  const size = vector.length;
  let j = 0;
  for (; j + 4 <= weights.length; j += 4) {
    const a = weights[j];
    const b = weights[j + 1];
    const c = weights[j + 2];
    const d = weights[j + 3];
    for (let i = 0, at = j * size; i < size; i++, at++) {
      vector[i] -= a * rows[at] + b * rows[at + size] + (c * rows[at + 2 * size] + d * rows[at + 3 * size]);
    }
  }
  for (; j < weights.length; j++) for (let i = 0; i < size; i++) vector[i] -= weights[j] * rows[j * size + i];
}

/** Algorithm 1, in place: each atom in turn by least squares, then normalised. `targets` is XᵀY [atoms, size]. */
function sweepAtoms(atoms: Float32Array, targets: Float32Array, moment: Float32Array, atomCount: number): void {
  const size = atoms.length / atomCount;
  const atom = new Float64Array(size);
  for (let k = 0; k < atomCount; k++) {
    atom.set(targets.subarray(k * size, (k + 1) * size));
    const weights = moment.slice(k * atomCount, (k + 1) * atomCount);
    weights[k] = 0;
    subtractWeighted(atom, atoms, weights);
    const length = Math.sqrt(dot(atom, atom));
    // An atom that no chip uses stays as it is.
    if (length > 0) for (let i = 0; i < size; i++) atoms[k * size + i] = atom[i] / length;
  }
}

function meanCode(codes: Float32Array, earlier: CodeStatistics): Float32Array {
  const atomCount = earlier.mean.length;
  const count = earlier.count + codes.length / atomCount;
  const sum = Float64Array.from(earlier.mean, (value) => value * earlier.count);
  for (let row = 0; row < codes.length; row += atomCount) {
    for (let k = 0; k < atomCount; k++) sum[k] += codes[row + k];
  }
  return Float32Array.from(sum, (value) => value / count);
}

/** λ1‖X‖₁ + λ2‖X − M‖² */
function penalty(codes: Float32Array, { count, mean, moment }: CodeStatistics, { lambda1, lambda2 }: Weights): number {
  let sparsity = 0;
  for (let i = 0; i < codes.length; i++) sparsity += Math.abs(codes[i]);
  const divergence = mean.reduce((sum, value, k) => sum + moment[k * (mean.length + 1)] - count * value ** 2, 0);
  return lambda1 * sparsity + lambda2 * divergence;
}

/** Each chip starts on the atom that is most like it, since descent from zero would load all onto the first. */
function firstCodes(chips: Tensor2D, atoms: Tensor2D): Float32Array {
  const likeness = tf.matMul<Tensor2D>(chips, atoms, false, true);
  return floatsOf(likeness.mul(tf.equal(likeness.argMax(1).expandDims(1), tf.range(0, atoms.shape[0], 1, 'int32'))));
}

export function learnAtoms(
  { chips, atoms: start, earlier }: Problem,
  settings: Weights & Pick<DictionarySettings, 'rounds'>,
  onProgress?: (fraction: number) => void,
): Solution {
  return withTensors(() => {
    const [chipCount, size] = chips.shape;
    const atomCount = start.shape[0];
    const earlierMoment = tf.tensor2d(earlier.moment, [atomCount, atomCount]);
    const earlierTargets = tf.matMul<Tensor2D>(earlierMoment, start);
    const atoms = floatsOf(start).slice();
    const energy = dot(floatsOf(chips), floatsOf(chips)) + dot(floatsOf(earlierTargets), atoms);
    const codes = firstCodes(chips, start);
    const statistics = { ...earlier, count: earlier.count + chipCount, mean: meanCode(codes, earlier) };

    const products = (): { fits: Float32Array; overlaps: Float32Array } => {
      const d = tf.tensor2d(atoms, [atomCount, size]);
      const overlaps = tf.matMul<Tensor2D>(d, d, false, true);
      const explained = tf.matMul(tf.tensor2d(codes, [chipCount, atomCount]), overlaps);
      return { fits: floatsOf(tf.matMul(chips, d, false, true).sub(explained)), overlaps: floatsOf(overlaps) };
    };

    const lossCurve: number[] = [];
    let { fits, overlaps } = products();
    for (let round = 1; round <= settings.rounds; round++) {
      tf.tidy(() => {
        for (let sweep = 0; sweep < SWEEPS_PER_ROUND; sweep++)
          sweepCodes(codes, fits, overlaps, statistics.mean, settings);
        const x = tf.tensor2d(codes, [chipCount, atomCount]);
        const targets = floatsOf(tf.matMul(x, chips, true).add(earlierTargets));
        statistics.mean = meanCode(codes, earlier);
        statistics.moment = floatsOf(tf.matMul(x, x, true).add(earlierMoment));
        sweepAtoms(atoms, targets, statistics.moment, atomCount);

        ({ fits, overlaps } = products());
        const error = energy - 2 * dot(targets, atoms) + dot(statistics.moment, overlaps);
        lossCurve.push(error + penalty(codes, statistics, settings));
      });
      onProgress?.(round / settings.rounds);
    }
    return { atoms, codes, statistics: { ...statistics }, lossCurve };
  });
}
