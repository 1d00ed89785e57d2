// Equations 10 to 12. `features` is [chips, width] with rows of unit length, and `truth` is one-hot, [chips, classes].
import { tf, type Tensor } from '../../tensor/tensorflow.ts';
import type { MpfrSettings } from './settings.ts';

// The paper gives none of these, nor the weights of the two losses, which are equal here. Sharp logits and a small margin
// collapse the first classes less, and on held-out training chips they left the most room for new ones.
const TEMPERATURE = 0.03;
const MARGIN_SCALE = 64;
const MARGIN_RAD = 0.2;

/** Lower than any logit, so that its exponential is zero. */
const LEFT_OUT = -1e9;

export function unitRows(rows: Tensor): Tensor {
  return rows.mul(rows.square().sum(-1, true).add(1e-12).rsqrt());
}

/** The mean over the rows of `logits`, each against its row of `shares`. */
export function crossEntropy(logits: Tensor, shares: Tensor): Tensor {
  return logits.logSoftmax().mul(shares).sum(1).mean().neg();
}

/** Equation 10. A chip that is alone of its class in the batch has no pair, and adds nothing. */
export function contrastiveLoss(features: Tensor, truth: Tensor, temperature: number): Tensor {
  const self = tf.eye(features.shape[0]);
  const pairs = truth.matMul(truth, false, true).sub(self);
  const shares = pairs.div(pairs.sum(1, true).maximum(1));
  const logits = features.matMul(features, false, true).div(temperature).add(self.mul(LEFT_OUT));
  return crossEntropy(logits, shares);
}

/**
 * Equation 11, from the cosines [chips, classes] between features and class weights. The margin is in the denominator
 * too, as is usual; the paper leaves it out there.
 */
export function angularMarginLoss(cosines: Tensor, truth: Tensor, scale: number, marginRad: number): Tensor {
  const sines = tf.sub(1, cosines.square()).maximum(1e-7).sqrt();
  const withMargin = cosines.mul(Math.cos(marginRad)).sub(sines.mul(Math.sin(marginRad)));
  const logits = cosines.add(withMargin.sub(cosines).mul(truth)).mul(scale);
  return crossEntropy(logits, truth);
}

/**
 * Equation 12, or one of its ablations, with the scores [chips, classes] from which the accuracy is taken. Here the
 * features, like the class weights [classes, width], may have any length.
 */
export function lossOf(
  loss: MpfrSettings['loss'],
  features: Tensor,
  classWeights: Tensor,
  truth: Tensor,
): { value: Tensor; scores: Tensor } {
  if (loss === 'cross-entropy') {
    const logits = features.matMul(classWeights, false, true);
    return { value: crossEntropy(logits, truth), scores: logits };
  }
  const directions = unitRows(features);
  const cosines = directions.matMul(unitRows(classWeights), false, true);
  const contrast = contrastiveLoss(directions, truth, TEMPERATURE).mul(Number(loss !== 'margin'));
  const margin = angularMarginLoss(cosines, truth, MARGIN_SCALE, MARGIN_RAD).mul(Number(loss !== 'contrastive'));
  // The contrastive loss alone does not train the class weights, so the batch's own class means stand in for them.
  const scores =
    loss === 'contrastive' ? directions.matMul(unitRows(truth.matMul(directions, true)), false, true) : cosines;
  return { value: contrast.add(margin), scores };
}

/** [labels, classCount]. `tf.oneHot` refuses a single class. */
export function oneHot(labels: number[], classCount: number): Tensor {
  return tf.eye(classCount).gather(labels);
}
