import { expect, test } from 'vitest';
import { angularMarginLoss, contrastiveLoss, lossOf, oneHot } from '../../../src-main/recognition/mpfr/losses.ts';
import { tf, type Tensor } from '../../../src-main/tensor/tensorflow.ts';

const { cos, exp, log, PI } = Math;
const valueOf = (loss: Tensor) => loss.dataSync()[0];

test('the contrastive loss is equation 10', () => {
  // Cosines: 0.6 between the pair of the first class, and 0 and 0.8 from them to the lone chip.
  const features = tf.tensor2d([1, 0, 0.6, 0.8, 0, 1], [3, 2]);
  const first = -log(exp(1.2) / (exp(1.2) + exp(0)));
  const second = -log(exp(1.2) / (exp(1.2) + exp(1.6)));
  expect(valueOf(contrastiveLoss(features, oneHot([0, 0, 1], 2), 0.5))).toBeCloseTo((first + second + 0) / 3, 5);
});

test('the contrastive loss averages over a chip’s pairs', () => {
  // Each chip has two pairs, and they are all the others, so each has half of the denominator.
  const features = tf.tensor2d([1, 0, 1, 0, 1, 0], [3, 2]);
  expect(valueOf(contrastiveLoss(features, oneHot([0, 0, 0], 1), 0.1))).toBeCloseTo(log(2), 5);
});

test('the angular margin is added to the true class’s angle alone', () => {
  const cosines = tf.tensor2d([cos(PI / 6), cos(PI / 3), cos(PI / 4), cos(PI / 2)], [2, 2]);
  const term = (own: number, other: number) =>
    -log(exp(4 * cos(own + 0.5)) / (exp(4 * cos(own + 0.5)) + exp(4 * cos(other))));
  const expected = (term(PI / 6, PI / 3) + term(PI / 2, PI / 4)) / 2;
  expect(valueOf(angularMarginLoss(cosines, oneHot([0, 1], 2), 4, 0.5))).toBeCloseTo(expected, 5);
});

const features = tf.randomUniform([6, 5], 0.5, 1, 'float32', 1);
const classWeights = tf.randomUniform([3, 5], 0.5, 1, 'float32', 2);
const truth = oneHot([0, 0, 1, 1, 1, 2], 3);

test('the joint loss is the sum of the two', () => {
  const [joint, contrastive, margin] = (['joint', 'contrastive', 'margin'] as const).map((loss) =>
    valueOf(lossOf(loss, features, classWeights, truth).value),
  );
  expect(Math.min(contrastive, margin)).toBeGreaterThan(0.1);
  expect(joint).toBeCloseTo(contrastive + margin, 4);
});

test.each(['joint', 'cross-entropy'] as const)('the gradient of the %s loss matches finite differences', (loss) => {
  const lossAt = (point: Tensor) => lossOf(loss, point, classWeights, truth).value;
  const direction = tf.randomNormal(features.shape, 0, 1, 'float32', 3);
  const [after, before] = [1e-3, -1e-3].map((step) => valueOf(lossAt(features.add(direction.mul(step)))));
  expect(valueOf(tf.grad(lossAt)(features).mul(direction).sum()) / ((after - before) / 2e-3)).toBeCloseTo(1, 2);
});
