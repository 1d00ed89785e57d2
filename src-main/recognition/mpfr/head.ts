// The paper's classifier: one linear layer, trained by cross-entropy on the hybrid features of equation 17.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Chip } from '../../imagery/chip.ts';
import { Adam, cosineDecay } from '../../tensor/adam.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { LoadedModel } from '../recogniser.ts';
import { Network, type Extractor } from './extractor.ts';
import { trainingFeatures } from './learn.ts';
import { crossEntropy, oneHot } from './losses.ts';
import { replayed, type MpfrClass } from './class-model.ts';
import { presetOf } from './presets.ts';
import type { MpfrSettings } from './settings.ts';

/** One class's weights [width + 1] in the linear layer. */
export type Head = Float32Array;

/** Each step takes every feature. Features have unit length, so the weights must grow large, and quickly. */
const STEPS = 300;
const LEARNING_RATE = 0.5;

const withOnes = (features: Tensor2D): Tensor => tf.concat([features, tf.ones([features.shape[0], 1])], 1);

/** [chips, classes], from features [chips, width] and heads [classes, width + 1], whose last column is the bias. */
export function logitsOf(features: Tensor2D, heads: Tensor): Tensor2D {
  return tf.matMul(withOnes(features), heads, false, true);
}

/** From each class's features, [features, width]. */
export function fitHeads(classes: Tensor2D[]): Head[] {
  const shape = [classes.length, classes[0].shape[1] + 1];
  using adam = new Adam({ steps: 0, weights: [{ shape, values: new Float32Array(shape[0] * shape[1]) }] });
  withTensors(() => {
    const features = withOnes(tf.concat(classes));
    const labels = classes.flatMap((rows, label) => Array<number>(rows.shape[0]).fill(label));
    const truth = oneHot(labels, classes.length);
    for (const step of range(STEPS)) {
      adam.step(cosineDecay(LEARNING_RATE, step / STEPS), ([heads]) =>
        crossEntropy(features.matMul(heads, false, true), truth),
      );
    }
  });
  const [{ values }] = adam.state.weights;
  return classes.map((_, label) => values.slice(label * shape[1], (label + 1) * shape[1]));
}

/** A class whose chips are all at hand gives their features. Any other is replayed from its prototypes. */
export function learnHeads(
  { classes, shared, settings }: LoadedModel<MpfrClass, MpfrSettings>,
  chips: (Chip[] | undefined)[],
  seed: number,
): Head[] {
  const preset = presetOf(settings);
  const random = randomLcg(seed);
  using network = new Network(shared!.data as Extractor, preset);
  return withTensors(() =>
    fitHeads(
      classes.map(({ learned: { data } }, index) =>
        chips[index]?.length === data.chipCount
          ? trainingFeatures(network, chips[index], data.frame, preset)
          : replayed(data, random),
      ),
    ),
  );
}
