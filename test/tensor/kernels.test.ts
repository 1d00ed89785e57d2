import { describe, expect, test } from 'vitest';
import { Adam, cosineDecay } from '../../src-main/tensor/adam.ts';
import { normaliseBy, normaliseByBatch, VARIANCE_FLOOR } from '../../src-main/tensor/batch-norm.ts';
import { convolve } from '../../src-main/tensor/convolution.ts';
import { whitening } from '../../src-main/tensor/kernels.ts';
import { maxPool } from '../../src-main/tensor/max-pool.ts';
import { withTensors } from '../../src-main/tensor/scope.ts';
import { tf, type Tensor, type Tensor2D, type Tensor4D } from '../../src-main/tensor/tensorflow.ts';

const noise = (shape: number[], seed: number) => tf.randomNormal(shape, 0, 1, 'float32', seed) as Tensor4D;

function expectAlike(actual: Tensor, expected: Tensor, tolerance = 1e-4) {
  expect(actual.shape).toEqual(expected.shape);
  expect(actual.sub(expected).abs().max().div(expected.abs().max()).dataSync()[0]).toBeLessThan(tolerance);
}

/** The two must agree in value, and in the gradient of every input. */
function expectSameFunction(...[ours, plain, inputs]: [Operation, Operation, Tensor4D[]]) {
  const dy = noise(plain(...inputs).shape, 99);
  const [actual, expected] = [ours, plain].map((operation) =>
    tf.valueAndGrads((...all) => operation(...(all as Tensor4D[])))(inputs, dy),
  );
  expectAlike(actual.value, expected.value);
  expected.grads.forEach((gradient, i) => expectAlike(actual.grads[i], gradient));
}
type Operation = (...inputs: Tensor4D[]) => Tensor;

describe('convolution', () => {
  test.each([
    [16, 4, 4],
    [3, 8, 12],
    [1, 20, 16],
  ])('by Winograd equals the direct one for %i chips of %i × %i', (chips, rows, columns) => {
    withTensors(() => {
      const inputs = [noise([chips, rows, columns, 64], 1), noise([3, 3, 64, 5], 2)];
      expectSameFunction(
        (x, filter) => convolve(x, filter, 1),
        (x, filter) => x.conv2d(filter, 1, 'same'),
        inputs,
      );
    });
  });
});

test.each([2, 3])('max pooling over %i pixels equals the stock one', (size) => {
  withTensors(() =>
    expectSameFunction(
      (x) => maxPool(x, size, 2),
      (x) => tf.maxPool(x, size, 2, 'same'),
      [noise([3, 8, 10, 9], 1)],
    ),
  );
});

describe('batch normalisation', () => {
  test.each([
    { relu: true, hasShortcut: true },
    { relu: true, hasShortcut: false },
    { relu: false, hasShortcut: false },
  ])('equals the unfused one with %o', ({ relu, hasShortcut }) => {
    withTensors(() => {
      const shape = [3, 5, 4, 6];
      const inputs = [noise(shape, 1), noise([6], 2), noise([6], 3), ...(hasShortcut ? [noise(shape, 4)] : [])];
      const plain: Operation = (x, scale, offset, shortcut) => {
        const { mean, variance } = tf.moments(x, [0, 1, 2]);
        const normalised = x.sub(mean).div(variance.add(VARIANCE_FLOOR).sqrt()).mul(scale).add(offset);
        const sum = hasShortcut ? normalised.add(shortcut) : normalised;
        return relu ? sum.relu() : sum;
      };
      expectSameFunction(
        (x, scale, offset, shortcut) => normaliseByBatch(x, { scale, offset, shortcut, relu }),
        plain,
        inputs,
      );
      const [x, scale, offset, shortcut] = inputs;
      expectAlike(normaliseBy(tf.moments(x, [0, 1, 2]), x, { scale, offset, shortcut, relu }), plain(...inputs));
    });
  });
});

describe('Adam', () => {
  const start = () => ({ steps: 0, weights: [{ shape: [3], values: new Float32Array([1, -2, 0.5]) }] });
  const lossOf = ([weight]: Tensor[]) => weight.square().square().sum().asScalar();

  test('takes the steps of the stock optimiser', () => {
    using adam = new Adam(start());
    const variable = tf.variable(tf.tensor(start().weights[0].values));
    const stock = tf.train.adam(0.1, 0.9, 0.999, 1e-8);
    for (let step = 0; step < 10; step++) {
      const loss = stock.minimize(() => lossOf([variable]), true, [variable])!.dataSync()[0];
      expect(adam.step(0.1, lossOf)).toBeCloseTo(loss, 3);
    }
    expectAlike(tf.tensor(adam.state.weights[0].values), variable);
  });

  test('goes on exactly from its state, which later steps leave alone', () => {
    using unbroken = new Adam(start());
    unbroken.step(0.1, lossOf);
    const { state } = unbroken;
    unbroken.step(0.1, lossOf);
    using resumed = new Adam(state);
    resumed.step(0.1, lossOf);
    expect(resumed.state).toEqual(unbroken.state);
  });

  test('decays its rate along half a cosine', () => {
    expect([0, 1 / 3, 0.5, 1].map((share) => cosineDecay(2, share))).toEqual(
      [2, 1.5, 1, 0].map((rate): unknown => expect.closeTo(rate, 9)),
    );
  });
});

test('whitening gives unit covariance', () => {
  withTensors(() => {
    const rows = noise([40, 7], 1);
    const white = rows.matMul(whitening(rows.matMul(rows, true) as Tensor as Tensor2D), false, true);
    expectAlike(white.matMul(white, true), tf.eye(7));
  });
});
