import { maxPool } from '../../tensor/max-pool.ts';
import { tf, type Tensor4D } from '../../tensor/tensorflow.ts';
import type { Layers } from './layers.ts';
import type { BackboneName } from './settings.ts';

/** Yields the output of each stage, from fine to coarse. A stage that is not asked for is not computed. */
type Backbone = (layers: Layers, x: Tensor4D) => Generator<Tensor4D>;

type Block = (layers: Layers, x: Tensor4D, width: number, stride: number) => Tensor4D;

function shortcutOf(layers: Layers, x: Tensor4D, channels: number, stride: number): Tensor4D {
  return stride === 1 && channels === x.shape[3] ? x : layers.unit(x, { channels, size: 1, stride }, { relu: false });
}

const basic: Block = (layers, x, channels, stride) => {
  const inner = layers.unit(x, { channels, size: 3, stride });
  return layers.unit(inner, { channels, size: 3 }, { shortcut: shortcutOf(layers, x, channels, stride) });
};

const bottleneck: Block = (layers, x, width, stride) => {
  const inner = layers.unit(layers.unit(x, { channels: width, size: 1 }), { channels: width, size: 3, stride });
  return layers.unit(inner, { channels: 4 * width, size: 1 }, { shortcut: shortcutOf(layers, x, 4 * width, stride) });
};

function resNet(block: Block, depths: number[]): Backbone {
  return function* (layers, input) {
    // ReLU and pooling commute, and after the pooling there is a quarter as much to do.
    let x = tf.relu(maxPool(layers.unit(input, { channels: 64, size: 7, stride: 2 }, { relu: false }), 3, 2));
    for (const [stage, depth] of depths.entries()) {
      for (let i = 0; i < depth; i++) x = block(layers, x, 64 << stage, stage > 0 && i === 0 ? 2 : 1);
      yield x;
    }
  };
}

/** With batch normalisation, and without the three dense layers, since the features are pooled. */
const vgg16: Backbone = function* (layers, x) {
  for (const [stage, depth] of [2, 2, 3, 3, 3].entries()) {
    for (let i = 0; i < depth; i++) x = layers.unit(x, { channels: Math.min(64 << stage, 512), size: 3 });
    yield (x = maxPool(x, 2, 2));
  }
};

const compact: Backbone = function* (layers, x) {
  for (const channels of [32, 64, 96]) yield (x = basic(layers, x, channels, 2));
};

export const backbones: Record<BackboneName, Backbone> = {
  compact,
  'resnet-18': resNet(basic, [2, 2, 2, 2]),
  'resnet-50': resNet(bottleneck, [3, 4, 6, 3]),
  'vgg-16': vgg16,
};
