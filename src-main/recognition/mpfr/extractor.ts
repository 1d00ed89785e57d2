// The trained network, frozen.
import { range, sum } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Weight } from '../../tensor/adam.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D, type Tensor4D } from '../../tensor/tensorflow.ts';
import { warpOf, type Frame } from '../frame.ts';
import type { Extractor } from '../recogniser.ts';
import { batchOf, inputsOf, type View } from './inputs.ts';
import { inTurn, Layers } from './layers.ts';
import { unitRows } from './losses.ts';
import { stagesOf } from './network.ts';
import type { Preset } from './presets.ts';

export interface MpfrExtractor extends Extractor {
  weights: Weight[];
  /** For each batch normalisation, in the network's order. */
  moments: Record<'mean' | 'variance', Float32Array>[];
}

/** Enough to measure the moments of each channel well. */
const MEASURED_CHIPS = 128;

/** Few enough that a batch stays in the processor's cache. */
const BATCH_VIEWS = 32;

/** The finest of these grids is used that keeps the features, and so their covariance, this small. */
const GRIDS = [4, 2, 1];
const MAX_FEATURES = 2048;

const tensorsOf = (weights: Weight[]): Tensor[] => weights.map(({ values, shape }) => tf.tensor(values, shape));

/** Measures the moments under the final weights. A running mean would lag behind them in a short run. */
export function freeze(weights: Weight[], views: View[], preset: Preset): Omit<MpfrExtractor, 'curves'> {
  const moments: MpfrExtractor['moments'] = [];
  withTensors(() => {
    const layers = new Layers(inTurn(tensorsOf(weights)), (x) => {
      const { mean, variance } = tf.moments(x, [0, 1, 2]);
      moments.push({ mean: mean.dataSync<'float32'>(), variance: variance.dataSync<'float32'>() });
      return { mean, variance };
    });
    stagesOf(layers, batchOf(views.slice(0, MEASURED_CHIPS), preset.side), preset);
  });
  return { weights, moments };
}

/** Each chip's features, by how they were taken. An experiment shows the same chips to an extractor at every step. */
const remembered = new WeakMap<Extractor, WeakMap<Chip, Map<string, Float32Array>>>();

export class Network implements Disposable {
  readonly #preset: Preset;
  readonly #weights: Tensor[];
  readonly #moments: Record<'mean' | 'variance', Tensor>[];
  readonly #remembered: WeakMap<Chip, Map<string, Float32Array>>;

  constructor(extractor: Extractor, preset: Preset) {
    const { weights, moments } = extractor as MpfrExtractor;
    this.#preset = preset;
    this.#weights = tensorsOf(weights);
    this.#moments = moments.map(({ mean, variance }) => ({ mean: tf.tensor(mean), variance: tf.tensor(variance) }));
    this.#remembered = remembered.get(extractor) ?? new WeakMap();
    remembered.set(extractor, this.#remembered);
  }

  /**
   * [views, rows, columns, channels]. The last stage has learned to see only what tells the first classes apart. The
   * first two also suit new classes, and they keep a coarse grid of where each feature is.
   */
  cells(views: View[]): Tensor4D {
    const layers = new Layers(inTurn(this.#weights), inTurn(this.#moments));
    const stages = stagesOf(layers, batchOf(views, this.#preset.side), this.#preset);
    if (this.#preset.features === 'last') return stages[stages.length - 1];
    const middle = stages.slice(0, 2);
    const channels = sum(middle, ({ shape }) => shape[3]);
    const grid = GRIDS.find((side) => side * side * channels <= MAX_FEATURES)!;
    const pooled = middle.map((stage) => {
      const cells = stage.avgPool(stage.shape[1] / grid, stage.shape[1] / grid, 'valid');
      return unitRows(cells.reshape([views.length, -1])).reshape<Tensor4D>(cells.shape);
    });
    return tf.concat(pooled, 3);
  }

  /** [chips, width], each of unit length, as a class of this frame sees the chips or their mirror images. */
  features(chips: Chip[], frame: Frame, mirrored = false): Tensor2D {
    const keyOf = ({ geometry }: Chip): string =>
      JSON.stringify([warpOf(geometry, frame), mirrored, this.#preset.features]);
    const unseen = chips.filter((chip) => !this.#remembered.get(chip)?.has(keyOf(chip)));
    for (const first of range(0, unseen.length, BATCH_VIEWS)) {
      const batch = unseen.slice(first, first + BATCH_VIEWS);
      const values = withTensors(() => {
        const cells = this.cells(inputsOf(batch, frame, this.#preset).map((input) => ({ input, mirrored })));
        const rows = this.#preset.features === 'last' ? cells.mean([1, 2]) : cells.reshape([batch.length, -1]);
        return unitRows(rows).dataSync<'float32'>();
      });
      const width = values.length / batch.length;
      batch.forEach((chip, i) => {
        const known = this.#remembered.get(chip) ?? new Map<string, Float32Array>();
        this.#remembered.set(chip, known.set(keyOf(chip), values.subarray(i * width, (i + 1) * width)));
      });
    }
    const rows = chips.map((chip) => this.#remembered.get(chip)!.get(keyOf(chip))!);
    const values = new Float32Array(rows.length * rows[0].length);
    rows.forEach((row, i) => values.set(row, i * row.length));
    return tf.tensor2d(values, [rows.length, rows[0].length]);
  }

  [Symbol.dispose](): void {
    tf.dispose([this.#weights, this.#moments]);
  }
}
