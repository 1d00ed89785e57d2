// Times a plain ResNet-18 as the PyTorch peer does: 128 × 128, two channels, batch 32, Adam. Prints one JSON line.
import { range } from 'd3-array';
import { backbones } from '../../src-main/recognition/mpfr/backbones.ts';
import { initialWeights, inTurn, Layers } from '../../src-main/recognition/mpfr/layers.ts';
import { crossEntropy, oneHot } from '../../src-main/recognition/mpfr/losses.ts';
import { lastOf } from '../../src-main/recognition/mpfr/network.ts';
import { Adam } from '../../src-main/tensor/adam.ts';
import { withTensors } from '../../src-main/tensor/scope.ts';
import { tf, type Tensor4D } from '../../src-main/tensor/tensorflow.ts';

const [CHIPS, CLASSES, REPEATS] = [32, 10, 5];

const chips = tf.randomNormal([CHIPS, 128, 128, 2]) as Tensor4D;
const truth = oneHot(
  range(CHIPS).map((chip) => chip % CLASSES),
  CLASSES,
);

const logitsOf = (layers: Layers) =>
  lastOf(backbones['resnet-18'](layers, chips))
    .mean([1, 2])
    .matMul(layers.weight([512, CLASSES], 'random'))
    .add(layers.weight([CLASSES], 0));

function chipsPerSecond(step: () => unknown) {
  step();
  const start = performance.now();
  for (let repeat = 0; repeat < REPEATS; repeat++) step();
  return (1000 * REPEATS * CHIPS) / (performance.now() - start);
}

using adam = new Adam({ steps: 0, weights: initialWeights(logitsOf, 1) });
const trainChipsPerSecond = chipsPerSecond(() =>
  adam.step(0.001, (weights) => crossEntropy(logitsOf(new Layers(inTurn(weights))), truth)),
);

const weights = adam.state.weights.map(({ values, shape }) => tf.tensor(values, shape));
const momentsOf = ({ shape }: Tensor4D) => ({ mean: tf.zeros([shape[3]]), variance: tf.ones([shape[3]]) });
const inferChipsPerSecond = chipsPerSecond(() =>
  withTensors(() => logitsOf(new Layers(inTurn(weights), momentsOf)).dataSync()),
);
console.log(JSON.stringify({ trainChipsPerSecond, inferChipsPerSecond }));
