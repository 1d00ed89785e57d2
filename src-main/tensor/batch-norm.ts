// Batch normalisation, with the sum and the ReLU that follow it, on TensorFlow's fused kernels. tfjs builds the same
// from some twenty element-wise operations, which cost a network nearly as much as its convolutions.
import { flag, float32, real, run } from './native.ts';
import { tf, type Tensor, type Tensor4D } from './tensorflow.ts';

export const VARIANCE_FLOOR = 1e-5;

/** Each is [channels]. */
export interface Moments {
  mean: Tensor;
  variance: Tensor;
}

export interface Normalisation {
  /** Each is [channels]. */
  scale: Tensor;
  offset: Tensor;
  /** Added to the normalised values, before the ReLU. */
  shortcut?: Tensor4D;
  relu: boolean;
}

const [TRAINING, INFERENCE] = [true, false].map((isTraining) => [
  float32('U'),
  real('epsilon', VARIANCE_FLOOR),
  flag('is_training', isTraining),
]);

/** The gradient of a plain ReLU is a scalar loop, and three times as slow. */
const NO_LEAK = [real('alpha', 0)];

function finish(normalised: Tensor, { shortcut, relu }: Normalisation): Tensor4D {
  const sum = shortcut ? normalised.add(shortcut) : normalised;
  return (relu ? sum.relu() : sum) as Tensor4D;
}

/** Normalises [chips, rows, columns, channels] by the moments of this very batch. It has gradients. */
export function normaliseByBatch(x: Tensor4D, normalisation: Normalisation): Tensor4D {
  const { scale, offset, shortcut, relu } = normalisation;
  const fused = tf.customGrad((...inputs) => {
    const save = inputs.at(-1) as (tensors: Tensor[]) => void;
    const none = tf.zeros([0]);
    const [normalised, , , ...reserves] = run('FusedBatchNormV3', TRAINING, [x, scale, offset, none, none], 6);
    const value = finish(normalised, normalisation);
    save([value, x, scale, ...reserves]);
    const gradFunc = (dy: Tensor, [y, ...saved]: Tensor[]): Tensor[] => {
      const dSum = relu ? run('LeakyReluGrad', NO_LEAK, [dy, y])[0] : dy;
      const gradients = run('FusedBatchNormGradV3', TRAINING, [dSum, ...saved], 5).slice(0, 3);
      return shortcut ? [...gradients, dSum] : gradients;
    };
    return { value, gradFunc };
  });
  return fused(x, scale, offset, ...(shortcut ? [shortcut] : []));
}

/** The same by given moments, so that a chip's result does not depend on the others. It has no gradients. */
export function normaliseBy({ mean, variance }: Moments, x: Tensor4D, normalisation: Normalisation): Tensor4D {
  const inputs = [x, normalisation.scale, normalisation.offset, mean, variance];
  return tf.tidy(() => finish(run('FusedBatchNormV3', INFERENCE, inputs, 6)[0], normalisation));
}
