// Linear discriminant analysis of descriptors. It is worked out from the classes' exemplars alone, and calibrated on
// their held-out groups.
import { deviation, extent, greatest, group, mean, range, rollup, sum } from 'd3-array';
import { identity, whitening } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Descriptor } from './descriptor.ts';
import { descriptorAt, type Exemplars } from './exemplars.ts';
import { DESCRIPTOR_LENGTH, LEVEL, OPTIONAL_FEATURES } from './layout.ts';

/** With so many groups in all, half of each correlation between features is believed. */
const HALF_SHRINKAGE_GROUPS = 100;

/** Added to each feature's variance, so that none is ever taken for exact. */
const LEAST_VARIANCE = 1e-4;

const FOLDS = 4;

/** The log odds that a unit of log squared distance may be worth. Held-out groups choose among them. */
const SHARPNESSES = range(2, 6.1, 1 / 2).map((power) => 2 ** power);

/** One group is worth 1, however many exemplars it has. */
interface Row {
  descriptor: Descriptor;
  owner: number;
  group: number;
  weight: number;
}

export interface Likeness {
  /** By class: the log of its probability. */
  logProbabilities: number[];
  /** By class: how many standard deviations farther from its mean the chip lies than its held-out groups do. */
  deviations: number[];
}

/** Of each feature, over the rows that have it. */
function meanOf(rows: Row[], features: number[]): number[] {
  const [sums, weights] = [new Float64Array(features.length), new Float64Array(features.length)];
  for (const { descriptor, weight } of rows) {
    for (let i = 0; i < features.length; i++) {
      const value = descriptor[features[i]];
      if (Number.isNaN(value)) continue;
      sums[i] += weight * value;
      weights[i] += weight;
    }
  }
  return features.map((_, i) => sums[i] / weights[i] || 0);
}

/** Class means and a shared covariance, over some of the features. */
class Gaussians {
  readonly #features: number[];
  readonly #groupCounts: number[];
  /** [classes, features] */
  readonly #means: number[][];
  /** [features, features] */
  readonly #whitening: Float32Array;

  constructor(rows: Row[], features: number[], classCount: number) {
    const byOwner = group(rows, ({ owner }) => owner);
    const owned = range(classCount).map((owner) => byOwner.get(owner) ?? []);
    this.#features = features;
    this.#groupCounts = owned.map((own) => sum(own, ({ weight }) => weight));
    this.#means = owned.map((own) => meanOf(own, features));
    const total = sum(this.#groupCounts);
    const residuals = new Float32Array(rows.length * features.length);
    rows.forEach(({ descriptor, owner, weight }, row) => {
      const [gain, means] = [Math.sqrt(weight / total), this.#means[owner]];
      for (let i = 0; i < features.length; i++) {
        residuals[row * features.length + i] = gain * (descriptor[features[i]] - means[i]) || 0;
      }
    });
    const shrinkage = HALF_SHRINKAGE_GROUPS / (HALF_SHRINKAGE_GROUPS + total);
    this.#whitening = withTensors(() => {
      const R = tf.tensor2d(residuals, [rows.length, features.length]);
      const variances = R.square().sum(0).mul(shrinkage).add(LEAST_VARIANCE);
      const covariance = R.matMul(R, true).mul(1 - shrinkage);
      return whitening(covariance.add<Tensor2D>(identity(features.length).mul(variances))).dataSync<'float32'>();
    });
  }

  /** [descriptors, classes]: the log of the squared Mahalanobis distance, less what an uncertain mean adds to it. */
  logDistances(descriptors: Descriptor[]): number[][] {
    const [features, classCount] = [this.#features, this.#means.length];
    const values = new Float32Array(descriptors.length * features.length);
    // Taking one mean off all keeps the squares small enough for 32 bits.
    const [origin] = this.#means;
    descriptors.forEach((descriptor, row) => {
      for (let i = 0; i < features.length; i++)
        values[row * features.length + i] = descriptor[features[i]] - origin[i] || 0;
    });
    const squares = withTensors(() => {
      const W = tf.tensor2d(this.#whitening, [features.length, features.length]);
      const x = tf.tensor2d(values, [descriptors.length, features.length]).matMul(W, false, true);
      const m = tf.tensor2d(this.#means).sub(tf.tensor1d(origin)).matMul(W, false, true);
      return x
        .square()
        .sum(1, true)
        .add(m.square().sum(1))
        .sub(x.matMul(m, false, true).mul(2))
        .dataSync();
    });
    return descriptors.map((_, row) =>
      this.#groupCounts.map((count, owner) =>
        Math.log(Math.max(squares[row * classCount + owner], 1) / (1 + 1 / count)),
      ),
    );
  }
}

/** Of one class, where each class's odds fall as this power of its squared distance. */
function logProbabilityOf(owner: number, logDistances: number[], sharpness: number): number {
  let odds = 0;
  for (const distance of logDistances) odds += Math.exp(sharpness * (logDistances[owner] - distance));
  return -Math.log(Math.min(odds, Number.MAX_VALUE));
}

/** The likeness of descriptors that have these features. */
function calibrated(rows: Row[], features: number[], classCount: number): (descriptors: Descriptor[]) => Likeness[] {
  // A class's first group is never held out, so that every fold knows every class.
  const heldOut = range(FOLDS).flatMap((fold) => {
    const isHeld = (row: Row): boolean => row.group > 0 && row.group % FOLDS === fold;
    const held = rows.filter(isHeld);
    if (held.length === 0) return [];
    const gaussians = new Gaussians(
      rows.filter((row) => !isHeld(row)),
      features,
      classCount,
    );
    const distances = gaussians.logDistances(held.map(({ descriptor }) => descriptor));
    return held.map((row, i) => ({
      owner: row.owner,
      weight: row.weight,
      distances: distances[i],
      own: distances[i][row.owner],
    }));
  });
  const sharpness = greatest(SHARPNESSES, (value) =>
    sum(heldOut, ({ distances, owner, weight }) => weight * logProbabilityOf(owner, distances, value)),
  )!;
  const overall = mean(heldOut, ({ own }) => own)!;
  const usual = range(classCount).map((owner) =>
    mean([overall, ...heldOut.filter((row) => row.owner === owner).map(({ own }) => own)])!,
  );
  const spread = deviation(heldOut, ({ own, owner }) => own - usual[owner]) || Infinity;

  const gaussians = new Gaussians(rows, features, classCount);
  return (descriptors) =>
    gaussians.logDistances(descriptors).map((distances) => ({
      logProbabilities: distances.map((_, owner) => logProbabilityOf(owner, distances, sharpness)),
      deviations: distances.map((distance, owner) => (distance - usual[owner]) / spread),
    }));
}

export class Discriminant {
  readonly #classCount: number;
  readonly #rows: Row[];
  /** The optional features that most exemplars of every class have. */
  readonly #optional: number[];
  readonly #levels: [number, number];
  /** By the optional features that a chip has too. */
  readonly #calibrated = new Map<string, ReturnType<typeof calibrated>>();

  /** Nothing where there are too few groups to hold any out in each fold. */
  static of(classes: Exemplars[]): Discriminant | undefined {
    return sum(classes, ({ groups }) => Math.max(...groups)) >= FOLDS ? new Discriminant(classes) : undefined;
  }

  private constructor(classes: Exemplars[]) {
    const owned = classes.map((exemplars, owner) => {
      const sizes = rollup(
        exemplars.groups,
        ({ length }) => length,
        (number) => number,
      );
      return Array.from(exemplars.groups, (number, row): Row => ({
        descriptor: descriptorAt(exemplars, row),
        owner,
        group: number,
        weight: 1 / sizes.get(number)!,
      }));
    });
    this.#classCount = classes.length;
    this.#rows = owned.flat();
    this.#optional = range(OPTIONAL_FEATURES).filter((feature) =>
      owned.every((own) => mean(own, ({ descriptor }) => +Number.isNaN(descriptor[feature]))! < 1 / 2),
    );
    this.#levels = extent(this.#rows, ({ descriptor }) => descriptor[LEVEL]) as [number, number];
  }

  likenessOf(descriptors: Descriptor[]): Likeness[] {
    const [darkest, brightest] = this.#levels;
    // A level that no training chip has is another gain, and says nothing of the class.
    const has = (descriptor: Descriptor, feature: number): boolean =>
      feature === LEVEL
        ? descriptor[LEVEL] >= darkest && descriptor[LEVEL] <= brightest
        : !Number.isNaN(descriptor[feature]);
    const optional = descriptors.map((descriptor) => this.#optional.filter((feature) => has(descriptor, feature)));
    const likenesses: Likeness[] = [];
    for (const [key, indices] of group(descriptors.keys(), (index) => optional[index].join())) {
      const features = [...optional[indices[0]], ...range(OPTIONAL_FEATURES, DESCRIPTOR_LENGTH)];
      if (!this.#calibrated.has(key)) this.#calibrated.set(key, calibrated(this.#rows, features, this.#classCount));
      const found = this.#calibrated.get(key)!(indices.map((index) => descriptors[index]));
      indices.forEach((index, i) => (likenesses[index] = found[i]));
    }
    return likenesses;
  }
}
