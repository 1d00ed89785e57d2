// The multi-scale hybrid attention extractor: equations 2 to 9. Images are [chips, rows, columns, channels].
import { tf, type Tensor3D, type Tensor4D } from '../../tensor/tensorflow.ts';
import { backbones } from './backbones.ts';
import type { Layers } from './layers.ts';
import type { Preset } from './presets.ts';

/** The channel attention's hidden layer is this many times narrower than its input. */
const ATTENTION_SQUEEZE = 4;

/** Equations 2 to 6. Normalisation is by channel, so one over the joined branches is the paper's four. */
export function encode(layers: Layers, x: Tensor4D, { branches: { channels, stride }, stem }: Preset): Tensor4D {
  if (stem === 'plain') return layers.unit(x, { channels: 4 * channels, size: 3, stride });
  // A convolution this narrow costs the same for a few more channels, so the three run as one, padded with zeros.
  const filters = [3, 5, 7].map((size) => {
    const margin: [number, number] = [(7 - size) / 2, (7 - size) / 2];
    return layers.weight([size, size, x.shape[3], channels], 'random').pad([margin, margin, [0, 0], [0, 0]]);
  });
  const scales = tf.conv2d(x, tf.concat(filters, 3) as Tensor4D, stride, 'same');
  // Pooling is vectorised over channels, of which there are two, so the chips stand in for them.
  const byPixel = x.transpose([1, 2, 0, 3]).reshape<Tensor3D>([x.shape[1], x.shape[2], -1]);
  const pooled = tf.maxPool(byPixel, 3, stride, 'same').reshape([-1, x.shape[0], x.shape[3]]).transpose([1, 0, 2]);
  const mixed = pooled.reshape([-1, x.shape[3]]).matMul(layers.weight([x.shape[3], channels], 'random'));
  return layers.normalise(tf.concat([scales, mixed.reshape<Tensor4D>([...scales.shape.slice(0, 3), channels])], 3));
}

/** Equation 7. */
function attendToChannels(layers: Layers, x: Tensor4D): Tensor4D {
  const [chips, , , channels] = x.shape;
  const squeeze = layers.weight([channels, channels / ATTENTION_SQUEEZE], 'random');
  // At zero every channel starts with the same weight.
  const expand = layers.weight([channels / ATTENTION_SQUEEZE, channels], 0);
  const [fromMean, fromMax] = [x.mean([1, 2]), x.max([1, 2])].map((pool) => pool.matMul(squeeze).relu().matMul(expand));
  return x.mul(fromMean.add(fromMax).sigmoid().reshape([chips, 1, 1, channels]));
}

/** Equation 8. */
function attendToPlaces(layers: Layers, x: Tensor4D): Tensor4D {
  const pooled = tf.concat([x.mean<Tensor4D>(3, true), x.max<Tensor4D>(3, true)], 3);
  return x.mul(pooled.conv2d(layers.weight([7, 7, 2, 1], 0) as Tensor4D, 1, 'same').sigmoid());
}

/** From amplitude and scattering map, [chips, side, side, 2], to the output of each of the backbone's stages. */
export function stagesOf(layers: Layers, inputs: Tensor4D, preset: Preset): Generator<Tensor4D> {
  const fused = tf.tidy(() => {
    const encoded = encode(layers, inputs, preset);
    return preset.stem === 'attention' ? attendToPlaces(layers, attendToChannels(layers, encoded)) : encoded;
  });
  return backbones[preset.backbone](layers, fused);
}

export const lastOf = (stages: Generator<Tensor4D>): Tensor4D => stages.reduce((_, stage) => stage);
