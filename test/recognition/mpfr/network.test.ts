import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { backbones } from '../../../src-main/recognition/mpfr/backbones.ts';
import { initialWeights, inTurn, Layers } from '../../../src-main/recognition/mpfr/layers.ts';
import { encode, lastOf, stagesOf } from '../../../src-main/recognition/mpfr/network.ts';
import { presetOf } from '../../../src-main/recognition/mpfr/presets.ts';
import { withTensors } from '../../../src-main/tensor/scope.ts';
import { tf, type Tensor, type Tensor4D } from '../../../src-main/tensor/tensorflow.ts';

const noise = (shape: number[], seed: number, spread = 1) =>
  tf.randomNormal(shape, 0, spread, 'float32', seed) as Tensor4D;

// The published counts for three input channels, less the dense layers. VGG's biases give way to batch normalisation.
test.each([
  ['resnet-18', 11_689_512 - 513_000, 512],
  ['resnet-50', 25_557_032 - 2_049_000, 2048],
  ['vgg-16', 14_714_688 - 4224 + 2 * 4224, 512],
] as const)('%s has its %i weights', (name, count, width) => {
  const sizes: number[] = [];
  const layers = new Layers((shape) => {
    sizes.push(tf.util.sizeFromShape(shape));
    return tf.fill(shape, 0);
  });
  expect(withTensors(() => lastOf(backbones[name](layers, tf.ones([1, 64, 64, 3]))).shape)).toEqual([1, 2, 2, width]);
  expect(sum(sizes)).toBe(count);
});

test.each(['compact', 'paper'])('the stem of %s is four separate branches, joined', (name) => {
  const preset = presetOf({ preset: name });
  const { stride } = preset.branches;
  const x = noise([3, 12, 12, 2], 1);
  const weights = initialWeights((layers) => encode(layers, x, preset), 1).map(({ values, shape }) =>
    tf.tensor(values, shape),
  );
  const [three, five, seven, one] = weights as Tensor4D[];
  const branches = [
    ...[three, five, seven].map((filter) => x.conv2d(filter, stride, 'same')),
    tf.maxPool(x, 3, stride, 'same').conv2d(one.reshape([1, 1, ...one.shape]), 1, 'same'),
  ].map((branch) => {
    const { mean, variance } = tf.moments(branch, [0, 1, 2]);
    return branch.sub(mean).div(variance.add(1e-5).sqrt()).relu();
  });
  expect([three, five, seven].map(({ shape }) => shape[0])).toEqual([3, 5, 7]);
  const difference = encode(new Layers(inTurn(weights)), x, preset).sub(tf.concat(branches, 3));
  expect(difference.abs().max().dataSync()[0]).toBeLessThan(1e-4);
});

test('the gradient through stem, attention and backbone matches finite differences', () => {
  const preset = presetOf({});
  const [x, target] = [noise([4, 64, 64, 2], 1), noise([4, 4, 4, 96], 2)];
  const lossAt = (...weights: Tensor[]) =>
    lastOf(stagesOf(new Layers(inTurn(weights)), x, preset))
      .mul(target)
      .mean();
  // The attention starts at zero, where half of its weights would have no gradient.
  const weights = initialWeights((layers) => lastOf(stagesOf(layers, x, preset)), 1).map(({ values, shape }, i) =>
    tf.tensor(values, shape).add(noise(shape, i + 3, 0.05)),
  );
  tf.grads(lossAt)(weights).forEach((gradient, index) => {
    // The stem and the attention have nine weights. Of the backbone's, a few stand for the rest.
    if (index > 8 && index % 5 !== 0) return;
    const slope = gradient.norm().dataSync()[0];
    const [after, before] = [2e-3, -2e-3].map((step) =>
      withTensors(() => lossAt(...weights.with(index, weights[index].add(gradient.mul(step / slope)))).dataSync()[0]),
    );
    expect(Math.abs((after - before) / 4e-3 / slope - 1)).toBeLessThan(0.05);
  });
});
