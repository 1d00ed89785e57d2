// What the discriminant needs of one class. It owes nothing to the other classes, so models share it.
import { rollup, sum } from 'd3-array';
import { roundedCount } from '../../tensor/rounded-count.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Descriptor } from './descriptor.ts';
import { descriptorAt, type Exemplars } from './exemplars.ts';

export const FOLDS = 4;

/** One group is worth 1, however many exemplars it has. */
interface Row {
  descriptor: Descriptor;
  weight: number;
  /** The fold that holds it out. A class's first group has none, so that every fold knows every class. */
  fold?: number;
}

export interface Moments {
  groupCount: number;
  /** Of each feature, over the rows that have it. */
  mean: Float64Array;
  /** [features, features]: the weighted sum of the products of the rows' departures from it. */
  scatter: Float32Array;
}

function meanOf(rows: Row[], features: number[]): Float64Array {
  const [sums, weights] = [new Float64Array(features.length), new Float64Array(features.length)];
  for (const { descriptor, weight } of rows) {
    for (let i = 0; i < features.length; i++) {
      const value = descriptor[features[i]];
      if (Number.isNaN(value)) continue;
      sums[i] += weight * value;
      weights[i] += weight;
    }
  }
  return sums.map((total, i) => total / weights[i] || 0);
}

/** [descriptors, features], padded with rows of zeros. An absent feature departs by 0. */
export function departuresOf(
  descriptors: Descriptor[],
  features: number[],
  mean: Float64Array,
  gains?: number[],
): Tensor2D {
  const shape: [number, number] = [roundedCount(descriptors.length), features.length];
  const values = new Float32Array(shape[0] * shape[1]);
  for (let row = 0, at = 0; row < descriptors.length; row++) {
    const [descriptor, gain] = [descriptors[row], gains?.[row] ?? 1];
    for (let i = 0; i < features.length; i++) values[at++] = gain * (descriptor[features[i]] - mean[i]) || 0;
  }
  return tf.tensor2d(values, shape);
}

const byExemplars = new WeakMap<Exemplars, Members>();

export class Members {
  readonly rows: Row[];
  readonly #moments = new Map<string, Moments>();

  /** A review scores many models that share their classes. */
  static of(exemplars: Exemplars): Members {
    if (!byExemplars.has(exemplars)) byExemplars.set(exemplars, new Members(exemplars));
    return byExemplars.get(exemplars)!;
  }

  private constructor(exemplars: Exemplars) {
    const sizes = rollup(
      exemplars.groups,
      ({ length }) => length,
      (number) => number,
    );
    this.rows = Array.from(exemplars.groups, (number, row) => ({
      descriptor: descriptorAt(exemplars, row),
      weight: 1 / sizes.get(number)!,
      fold: number > 0 ? number % FOLDS : undefined,
    }));
  }

  /** Of all its rows, or of those that a fold does not hold out. */
  momentsOf(features: number[], fold?: number): Moments {
    const key = `${fold} ${features.join()}`;
    if (!this.#moments.has(key)) {
      const rows = this.rows.filter((row) => fold === undefined || row.fold !== fold);
      const mean = meanOf(rows, features);
      const descriptors = rows.map(({ descriptor }) => descriptor);
      const gains = rows.map(({ weight }) => Math.sqrt(weight));
      const scatter = withTensors(() => {
        const R = departuresOf(descriptors, features, mean, gains);
        return R.matMul(R, true).dataSync<'float32'>();
      });
      this.#moments.set(key, { groupCount: sum(rows, ({ weight }) => weight), mean, scatter });
    }
    return this.#moments.get(key)!;
  }
}
