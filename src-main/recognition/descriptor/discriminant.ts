// Linear discriminant analysis of descriptors. It is worked out from the classes' exemplars alone, and calibrated on
// their held-out groups.
import { deviation, extent, greatest, group, mean, range, sum } from 'd3-array';
import { identity, whitening } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Descriptor } from './descriptor.ts';
import type { Exemplars } from './exemplars.ts';
import { DESCRIPTOR_LENGTH, LEVEL, OPTIONAL_FEATURES } from './layout.ts';
import { departuresOf, FOLDS, Members } from './members.ts';

/** With so many groups in all, half of each correlation between features is believed. */
const HALF_SHRINKAGE_GROUPS = 100;

/** Added to each feature's variance, so that none is ever taken for exact. */
const LEAST_VARIANCE = 1e-4;

/** The log odds that a unit of log squared distance may be worth. Held-out groups choose among them. */
const SHARPNESSES = range(2, 6.1, 1 / 2).map((power) => 2 ** power);

export interface Likeness {
  /** By class: the log of its probability. */
  logProbabilities: number[];
  /** By class: how many standard deviations farther from its mean the chip lies than its held-out groups do. */
  deviations: number[];
}

/** Class means and a shared covariance, over some of the features. */
class Gaussians {
  readonly #features: number[];
  readonly #groupCounts: number[];
  /** [classes, features] */
  readonly #means: Float64Array[];
  /** [features, features] */
  readonly #whitening: Float32Array;

  /** With a `fold`, from the rows that it does not hold out. */
  constructor(classes: Members[], features: number[], fold?: number) {
    const moments = classes.map((members) => members.momentsOf(features, fold));
    this.#features = features;
    this.#groupCounts = moments.map(({ groupCount }) => groupCount);
    this.#means = moments.map(({ mean }) => mean);
    const total = sum(this.#groupCounts);
    const shrinkage = HALF_SHRINKAGE_GROUPS / (HALF_SHRINKAGE_GROUPS + total);
    this.#whitening = withTensors(() => {
      const I = identity(features.length);
      const covariance = tf.addN(moments.map(({ scatter }) => tf.tensor2d(scatter, I.shape))).div(total);
      const variances = I.mul(covariance.mul(shrinkage).add(LEAST_VARIANCE));
      return whitening(covariance.mul(1 - shrinkage).add<Tensor2D>(variances)).dataSync<'float32'>();
    });
  }

  /** [descriptors, classes]: the log of the squared Mahalanobis distance, less what an uncertain mean adds to it. */
  logDistances(descriptors: Descriptor[]): number[][] {
    const [features, classCount] = [this.#features, this.#means.length];
    // Taking one mean off all keeps the squares small enough for 32 bits.
    const [origin] = this.#means;
    const means = new Float32Array(classCount * features.length);
    this.#means.forEach((own, owner) =>
      means.set(
        own.map((value, i) => value - origin[i]),
        owner * features.length,
      ),
    );
    const squares = withTensors(() => {
      const W = tf.tensor2d(this.#whitening, [features.length, features.length]);
      const x = departuresOf(descriptors, features, origin).matMul(W, false, true);
      const m = tf.tensor2d(means, [classCount, features.length]).matMul(W, false, true);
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
function calibrated(classes: Members[], features: number[]): (descriptors: Descriptor[]) => Likeness[] {
  const heldOut = range(FOLDS).flatMap((fold) => {
    const held = classes.flatMap(({ rows }, owner) =>
      rows.filter((row) => row.fold === fold).map(({ descriptor, weight }) => ({ descriptor, weight, owner })),
    );
    if (held.length === 0) return [];
    const distances = new Gaussians(classes, features, fold).logDistances(held.map(({ descriptor }) => descriptor));
    return held.map(({ owner, weight }, i) => ({ owner, weight, distances: distances[i], own: distances[i][owner] }));
  });
  const sharpness = greatest(SHARPNESSES, (value) =>
    sum(heldOut, ({ distances, owner, weight }) => weight * logProbabilityOf(owner, distances, value)),
  )!;
  const overall = mean(heldOut, ({ own }) => own)!;
  const usual = classes.map((_, owner) =>
    mean([overall, ...heldOut.filter((row) => row.owner === owner).map(({ own }) => own)])!,
  );
  const spread = deviation(heldOut, ({ own, owner }) => own - usual[owner]) || Infinity;

  const gaussians = new Gaussians(classes, features);
  return (descriptors) =>
    gaussians.logDistances(descriptors).map((distances) => ({
      logProbabilities: distances.map((_, owner) => logProbabilityOf(owner, distances, sharpness)),
      deviations: distances.map((distance, owner) => (distance - usual[owner]) / spread),
    }));
}

export class Discriminant {
  readonly #classes: Members[];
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
    this.#classes = classes.map((exemplars) => Members.of(exemplars));
    const owned = this.#classes.map(({ rows }) => rows);
    this.#optional = range(OPTIONAL_FEATURES).filter((feature) =>
      owned.every((own) => mean(own, ({ descriptor }) => +Number.isNaN(descriptor[feature]))! < 1 / 2),
    );
    this.#levels = extent(owned.flat(), ({ descriptor }) => descriptor[LEVEL]) as [number, number];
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
      if (!this.#calibrated.has(key)) this.#calibrated.set(key, calibrated(this.#classes, features));
      const found = this.#calibrated.get(key)!(indices.map((index) => descriptors[index]));
      indices.forEach((index, i) => (likenesses[index] = found[i]));
    }
    return likenesses;
  }
}
