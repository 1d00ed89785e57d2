// Adam on TensorFlow's own kernel, which updates a weight and both its moments in place and in one call. tfjs's
// optimiser takes fourteen operations for each weight, and copies it at every one.
import { backend, float32, run, shape, text } from './native.ts';
import { withTensors } from './scope.ts';
import { tf, type Tensor } from './tensorflow.ts';

const [BETA_1, BETA_2, EPSILON] = [0.9, 0.999, 1e-8];

/** TensorFlow's name for a variable that nothing else can find, and that is freed with its handle. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

export interface Weight {
  shape: number[];
  values: Float32Array;
}

/** All that is needed to go on exactly where an optimiser stopped. */
export interface AdamState {
  steps: number;
  weights: Weight[];
  /** For each weight, the running means of its gradient and of that squared. There are none before the first step. */
  moments?: [Float32Array, Float32Array][];
}

function variableOf(weight: Weight): Tensor {
  const attributes = [float32('dtype'), shape('shape', weight.shape), text('shared_name', ANONYMOUS)];
  const [handle] = backend.executeMultipleOutputs('VarHandleOp', attributes, [], 1);
  // The sum is TensorFlow's own memory. A tensor of the values would share theirs, and be changed in place.
  withTensors(() => {
    const copy = tf.tensor(weight.values, weight.shape).add(0);
    backend.executeMultipleOutputs('AssignVariableOp', [float32('dtype')], [handle, copy], 0);
  });
  return handle;
}

/** It copies nothing, as long as it is disposed of before the variable changes. */
const read = (variable: Tensor): Tensor =>
  backend.executeMultipleOutputs('ReadVariableOp', [float32('dtype')], [variable], 1)[0];

const valuesOf = (variable: Tensor): Float32Array => withTensors(() => read(variable).dataSync<'float32'>());

export class Adam implements Disposable {
  #steps: number;
  readonly #shapes: number[][];
  /** For each weight: itself and its two moments. */
  readonly #variables: Tensor[][];

  constructor({ steps, weights, moments }: AdamState) {
    this.#steps = steps;
    this.#shapes = weights.map((weight) => weight.shape);
    this.#variables = weights.map((weight, index) => {
      const zeros = new Float32Array(weight.values.length);
      const all = [weight.values, ...(moments?.[index] ?? [zeros, zeros])];
      return all.map((values) => variableOf({ shape: weight.shape, values }));
    });
  }

  get steps(): number {
    return this.#steps;
  }

  get state(): Required<AdamState> {
    return {
      steps: this.#steps,
      weights: this.#variables.map(([weight], index) => ({ shape: this.#shapes[index], values: valuesOf(weight) })),
      moments: this.#variables.map(([, first, second]) => [valuesOf(first), valuesOf(second)]),
    };
  }

  /** Takes one step down a loss of the weights, and returns the loss from before it. */
  step(learningRate: number, lossOf: (weights: Tensor[]) => Tensor): number {
    return withTensors(() => {
      const weights = this.#variables.map(([weight]) => read(weight));
      const { value, grads } = tf.valueAndGrads((...all) => lossOf(all))(weights);
      tf.dispose(weights);
      this.#steps++;
      const rates = [BETA_1 ** this.#steps, BETA_2 ** this.#steps, learningRate, BETA_1, BETA_2, EPSILON];
      const scalars = rates.map((rate) => tf.scalar(rate));
      this.#variables.forEach((variables, i) => run('ResourceApplyAdam', [], [...variables, ...scalars, grads[i]], 0));
      return value.dataSync()[0];
    });
  }

  [Symbol.dispose](): void {
    tf.dispose(this.#variables);
  }
}

/** The learning rate when `share` of the steps are done. */
export const cosineDecay = (firstRate: number, share: number): number =>
  (firstRate * (1 + Math.cos(Math.PI * share))) / 2;
