// A small residual network with a feature pyramid, which answers for every cell with a score and a box.
import { randomLcg } from 'd3-random';
import { normaliseBy, normaliseByBatch, type Normalisation } from '../../tensor/batch-norm.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor4D } from '../../tensor/tensorflow.ts';
import type { Network } from './detector.ts';
import { LAYERS, OUTPUT, OUTPUT_COUNT, WEIGHT_SHAPES } from './layers.ts';
import { CODES_PER_NEPER, type View } from './view.ts';

/** Nearly every cell is empty, so scores start at 2%. */
const FIRST_LOGIT = -4;

type Normalise = (x: Tensor4D, normalisation: Normalisation, layer: number) => Tensor4D;

/** From images [count, rows, columns, 1] to [count, rows / 8, columns / 8, OUTPUT_COUNT]. */
function forward(images: Tensor4D, weights: Tensor[], normalise: Normalise): Tensor4D {
  let next = 0;
  const layer = (x: Tensor4D, shortcut?: Tensor4D): Tensor4D => {
    const index = next++;
    const [filter, scale, offset] = weights.slice(3 * index);
    const filtered = x.conv2d<Tensor4D>(filter as Tensor4D, LAYERS[index].stride, 'same');
    return normalise(filtered, { scale, offset, shortcut, relu: true }, index);
  };
  const down = (x: Tensor4D): Tensor4D => {
    const halved = layer(x);
    return layer(halved, halved);
  };
  const up = (coarse: Tensor4D, fine: Tensor4D): Tensor4D =>
    layer(fine.add<Tensor4D>(tf.image.resizeNearestNeighbor(layer(coarse), [fine.shape[1], fine.shape[2]])));

  const eighth = down(layer(images));
  const sixteenth = down(eighth);
  const features = up(up(down(sixteenth), sixteenth), eighth);
  const [filter, bias] = weights.slice(-2);
  return features.conv2d(filter as Tensor4D, 1, 'same').add(bias);
}

/** As in training, where each batch is normalised by its own moments. It has gradients. */
export const outputsInTraining = (images: Tensor4D, weights: Tensor[]): Tensor4D =>
  forward(images, weights, normaliseByBatch);

export function initialWeights(seed: number): Float32Array[] {
  const random = randomLcg(seed);
  const uniform = (count: number, limit: number): Float32Array =>
    Float32Array.from({ length: count }, () => limit * (2 * random() - 1));
  const features = LAYERS.at(-1)!.outputs;
  return [
    ...LAYERS.flatMap(({ kernel, inputs, outputs }) => [
      uniform(kernel ** 2 * inputs * outputs, (kernel ** 2 * inputs) ** -0.5),
      new Float32Array(outputs).fill(1),
      new Float32Array(outputs),
    ]),
    uniform(features * OUTPUT_COUNT, 0.1 * features ** -0.5),
    new Float32Array(OUTPUT_COUNT).with(OUTPUT.logit, FIRST_LOGIT),
  ];
}

const tensorsOf = (weights: Float32Array[]): Tensor[] =>
  weights.map((values, index) => tf.tensor(values, WEIGHT_SHAPES[index]));

/** The moments that the layers meet, on average, in so many batches. */
export function momentsOver(weights: Float32Array[], count: number, nextBatch: () => Tensor4D): Float32Array[] {
  const sums = LAYERS.flatMap(({ outputs }) => [new Float32Array(outputs), new Float32Array(outputs)]);
  const measure: Normalise = (x, normalisation, layer) => {
    const moments = tf.moments(x, [0, 1, 2]);
    [moments.mean, moments.variance].forEach((moment, kind) =>
      moment.dataSync().forEach((value, channel) => (sums[2 * layer + kind][channel] += value / count)),
    );
    return normaliseBy(moments, x, normalisation);
  };
  for (let batch = 0; batch < count; batch++) withTensors(() => forward(nextBatch(), tensorsOf(weights), measure));
  return sums;
}

/** [rows / 8, columns / 8, OUTPUT_COUNT], for a view whose sides are on the lattice. */
export function outputsFor({ weights, moments }: Network, { width, height, codes }: View): Float32Array {
  const values = new Float32Array(codes.length);
  for (let i = 0; i < values.length; i++) values[i] = codes[i] * (1 / CODES_PER_NEPER);
  const normalise: Normalise = (x, normalisation, layer) => {
    const [mean, variance] = moments.slice(2 * layer, 2 * layer + 2).map((moment) => tf.tensor1d(moment));
    const normalised = normaliseBy({ mean, variance }, x, normalisation);
    x.dispose();
    return normalised;
  };
  return withTensors(() =>
    forward(tf.tensor4d(values, [1, height, width, 1]), tensorsOf(weights), normalise).dataSync<'float32'>(),
  );
}
