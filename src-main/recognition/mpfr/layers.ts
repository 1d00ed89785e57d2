// A network is a plain function of a `Layers`, which hands out weights in the order in which they are asked for.
import { randomLcg, randomNormal } from 'd3-random';
import type { Weight } from '../../tensor/adam.ts';
import { normaliseBy, normaliseByBatch, type Moments, type Normalisation } from '../../tensor/batch-norm.ts';
import { convolve } from '../../tensor/convolution.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor4D } from '../../tensor/tensorflow.ts';

/** How a weight starts: at one value, or at random with a variance that keeps a ReLU network's signal level. */
type Start = number | 'random';

export interface Convolution {
  channels: number;
  size: number;
  stride?: number;
}

type Ending = Partial<Pick<Normalisation, 'shortcut' | 'relu'>>;

/** Images are [chips, rows, columns, channels] throughout. */
export class Layers {
  readonly weight: (shape: number[], start: Start) => Tensor;
  readonly #momentsOf?: (x: Tensor4D) => Moments;

  /** Without `momentsOf`, each batch is normalised by its own moments, as in training. */
  constructor(weight: Layers['weight'], momentsOf?: (x: Tensor4D) => Moments) {
    this.weight = weight;
    this.#momentsOf = momentsOf;
  }

  convolve(x: Tensor4D, { channels, size, stride = 1 }: Convolution): Tensor4D {
    return convolve(x, this.weight([size, size, x.shape[3], channels], 'random') as Tensor4D, stride);
  }

  normalise(x: Tensor4D, { shortcut, relu = true }: Ending = {}): Tensor4D {
    const [scale, offset] = [1, 0].map((start) => this.weight([x.shape[3]], start));
    const normalisation = { scale, offset, shortcut, relu };
    return this.#momentsOf ? normaliseBy(this.#momentsOf(x), x, normalisation) : normaliseByBatch(x, normalisation);
  }

  /** Convolution, batch normalisation and ReLU. */
  unit(x: Tensor4D, convolution: Convolution, ending?: Ending): Tensor4D {
    return tf.tidy(() => this.normalise(this.convolve(x, convolution), ending));
  }
}

/** A function that returns the next item at each call. */
export function inTurn<Item>(items: Item[]): () => Item {
  let next = 0;
  return () => items[next++];
}

/** The starting values of every weight that `network` asks for. */
export function initialWeights(network: (layers: Layers) => unknown, seed: number): Weight[] {
  const normal = randomNormal.source(randomLcg(seed))();
  const weights: Weight[] = [];
  const layers = new Layers((shape, start) => {
    const values = new Float32Array(tf.util.sizeFromShape(shape));
    const spread = Math.sqrt((2 * shape.at(-1)!) / values.length);
    for (let i = 0; i < values.length; i++) values[i] = start === 'random' ? spread * normal() : start;
    weights.push({ shape, values });
    return tf.tensor(values, shape);
  });
  withTensors(() => network(layers));
  return weights;
}
