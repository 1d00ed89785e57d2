// The space in which features are compared with prototypes.
import { range } from 'd3-array';
import { identity, solve, whitening } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D, type Tensor3D } from '../../tensor/tensorflow.ts';
import { unitRows } from './losses.ts';
import { rowsOf, type MpfrClass } from './class-model.ts';

/** This share of the mean variance is added in every direction, since few chips leave most directions unmeasured. */
const SHRINKAGE = 0.25;

/** A chip's aspect lies between those of a few prototypes, so it is fitted by a ridge blend of the nearest. */
const BLENDED_PROTOTYPES = 3;
const RIDGE = 0.1;

/** Keeps a fit finite where a feature is a prototype. */
const MIN_UNEXPLAINED = 1e-4;

/** From features [chips, width] to unit vectors, about the prototypes' mean and under the shared covariance. */
function projectionOf(models: MpfrClass[]): { mean: Tensor; transform: Tensor2D } {
  const mean = tf.concat(models.map((model) => rowsOf(model, model.prototypes))).mean(0);
  const factors = tf.concat(models.map((model) => rowsOf(model, model.scatter!)));
  const width = factors.shape[1];
  // Where every class is too small to have any scatter, all directions count alike.
  const variance = factors.square().sum().div(width).maximum(1e-6);
  const covariance = factors.matMul(factors, true).div(variance).add<Tensor2D>(identity(width).mul(SHRINKAGE));
  return { mean, transform: whitening(covariance) };
}

export class Space implements Disposable {
  /** The `replay` classifier has none, and compares features as they are. */
  readonly #projection?: ReturnType<typeof projectionOf>;
  /** For each class, [prototypes, width] in this space, and their cosines with each other. */
  readonly #classes: { prototypes: Tensor2D; cosines: Tensor2D }[];

  constructor(models: MpfrClass[]) {
    this.#projection = models[0].scatter && tf.tidy(() => projectionOf(models));
    this.#classes = models.map((model) =>
      tf.tidy(() => {
        const prototypes = this.project(rowsOf(model, model.prototypes));
        return { prototypes, cosines: tf.matMul<Tensor2D>(prototypes, prototypes, false, true) };
      }),
    );
  }

  /** For each row of features [chips, width], each class's fit: minus the log of the share that it leaves unexplained. */
  fits(features: Tensor2D): number[][] {
    return withTensors(() => this.#fitsOf(this.project(features)));
  }

  /** The same for some of a class's own prototypes, each left out of its own fit. */
  fitsOfPrototypes(classIndex: number, most: number): number[][] {
    const { prototypes } = this.#classes[classIndex];
    const [count] = prototypes.shape;
    const chosen = range(0, count, Math.ceil(count / most));
    return withTensors(() => {
      const others = tf.sub(1, identity(count).gather(chosen));
      return this.#fitsOf(prototypes.gather(chosen), { classIndex, others });
    });
  }

  /** The class's prototype that is nearest to a point [1, width] of this space. Call it inside a tensor scope. */
  nearest(point: Tensor2D, classIndex: number): Tensor2D {
    const { prototypes } = this.#classes[classIndex];
    return prototypes.gather(point.matMul(prototypes, false, true).argMax(1));
  }

  [Symbol.dispose](): void {
    tf.dispose([this.#projection, this.#classes]);
  }

  /** From features [chips, width] to points of this space. Call it inside a tensor scope. */
  project(features: Tensor2D): Tensor2D {
    const { mean, transform } = this.#projection ?? {};
    return unitRows(mean && transform ? features.sub(mean).matMul(transform, false, true) : features) as Tensor2D;
  }

  #fitsOf(points: Tensor2D, only?: { classIndex: number; others: Tensor }): number[][] {
    const byClass = this.#classes.map(({ prototypes, cosines }, classIndex) => {
      const all = points.matMul(prototypes, false, true).relu();
      const allowed = only?.classIndex === classIndex ? all.mul(only.others) : all;
      if (!this.#projection) return allowed.max(1).square();
      const count = Math.min(BLENDED_PROTOTYPES, prototypes.shape[0]);
      const { values, indices } = tf.topk(allowed, count);
      const pairs = indices.expandDims(2).mul(tf.scalar(prototypes.shape[0], 'int32')).add(indices.expandDims(1));
      const gram = cosines
        .flatten()
        .gather(pairs.flatten())
        .reshape([-1, count, count])
        .add<Tensor3D>(identity(count).mul(RIDGE));
      const weights = solve(gram, values.expandDims<Tensor3D>(2));
      return weights.squeeze([2]).mul(values).sum(1).relu();
    });
    return tf.sub(1, tf.stack(byClass, 1)).maximum(MIN_UNEXPLAINED).log().neg().arraySync() as number[][];
  }
}
