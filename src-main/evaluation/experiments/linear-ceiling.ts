// The ceiling for linear classifiers: logistic regression with weight decay, solved to its optimum. The classifier of
// `mpfr` stops far short of that, since features vary much more in some directions than in others.
import { range } from 'd3-array';
import type { Head } from '../../recognition/mpfr/head.ts';
import { oneHot } from '../../recognition/mpfr/losses.ts';
import { identity, whitening } from '../../tensor/kernels.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';

/** This share of the mean variance is added in every direction. It and the decay were chosen on held-out training chips. */
const SHRINKAGE = 0.1;
const DECAY = 0.001;

/** On whitened features the loss curves by at most a half, so this rate is safe and few steps are enough. */
const RATE = 2;
const MOMENTUM = 0.9;
const STEPS = 80;

/** From each class's features, [features, width]. Call it inside a tensor scope. */
export function bestLinearHeads(classes: Tensor2D[]): Head[] {
  const all = tf.concat(classes);
  const [count, width] = all.shape;
  const mean = all.mean(0, true);
  const centred = all.sub(mean);
  const floor = identity(width).mul(centred.square().mean().mul(SHRINKAGE).maximum(1e-12));
  const transform = whitening(tf.matMul(centred, centred, true).div(count).add(floor));
  const inputs = tf.concat([tf.matMul(centred, transform, false, true), tf.ones([count, 1])], 1);
  const labels = classes.flatMap((rows, label) => Array<number>(rows.shape[0]).fill(label));
  const truth = oneHot(labels, classes.length);

  let weights = tf.zeros([classes.length, width + 1]);
  let velocity = weights;
  for (let step = 0; step < STEPS; step++) {
    velocity = tf.tidy(() => {
      const errors = tf.matMul(inputs, weights, false, true).softmax().sub(truth);
      const gradient = tf.matMul(errors, inputs, true).div(count).add(weights.mul(DECAY));
      return velocity.mul(MOMENTUM).sub(gradient.mul(RATE));
    });
    weights = weights.add(velocity);
  }

  const slopes = tf.matMul(weights.slice([0, 0], [-1, width]), transform);
  const heads = tf.concat([slopes, weights.slice([0, width]).sub(slopes.mul(mean).sum(1, true))], 1);
  return range(classes.length).map((label) => heads.slice(label, 1).dataSync<'float32'>());
}
