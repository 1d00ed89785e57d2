// The trained network, frozen.
import { range, sum } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Weight } from '../../tensor/adam.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D, type Tensor4D } from '../../tensor/tensorflow.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import type { SharedData } from '../recogniser.ts';
import { batchOf, inputsOf, posed, type Pose, type View } from './inputs.ts';
import { inTurn, Layers } from './layers.ts';
import { unitRows } from './losses.ts';
import { lastOf, stagesOf } from './network.ts';
import type { Preset } from './presets.ts';

export interface Extractor extends SharedData {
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
export function freeze(weights: Weight[], views: View[], preset: Preset): Omit<Extractor, 'curves'> {
  const moments: Extractor['moments'] = [];
  withTensors(() => {
    const layers = new Layers(inTurn(tensorsOf(weights)), (x) => {
      const { mean, variance } = tf.moments(x, [0, 1, 2]);
      moments.push({ mean: mean.dataSync<'float32'>(), variance: variance.dataSync<'float32'>() });
      return { mean, variance };
    });
    lastOf(stagesOf(layers, batchOf(views.slice(0, MEASURED_CHIPS), preset.side), preset));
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
    const { weights, moments } = extractor;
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
    if (this.#preset.features === 'last') return lastOf(stages);
    const middle = stages.take(2).toArray();
    const channels = sum(middle, ({ shape }) => shape[3]);
    const grid = GRIDS.find((side) => side * side * channels <= MAX_FEATURES)!;
    const pooled = middle.map((stage) => {
      const cells = stage.avgPool(stage.shape[1] / grid, stage.shape[1] / grid, 'valid');
      return unitRows(cells.reshape([views.length, -1])).reshape<Tensor4D>(cells.shape);
    });
    return tf.concat(pooled, 3);
  }

  /** [chips · poses, width], each of unit length: every chip in every pose, as a class of this frame sees it. */
  features(chips: Chip[], frame: Frame, poses: Pose[] = [{}]): Tensor2D {
    const keyOf = ({ geometry }: Chip): string =>
      JSON.stringify([warpOf(geometry, frame), poses, this.#preset.features]);
    const unseen = chips.filter((chip) => !this.#remembered.get(chip)?.has(keyOf(chip)));
    const batchChips = Math.ceil(BATCH_VIEWS / poses.length);
    for (const first of range(0, unseen.length, batchChips)) {
      const batch = unseen.slice(first, first + batchChips);
      const views = inputsOf(batch, frame, this.#preset).flatMap((input) => poses.map((pose) => posed(input, pose)));
      const values = withTensors(() => {
        const cells = this.cells(views);
        const rows = this.#preset.features === 'last' ? cells.mean([1, 2]) : cells.reshape([views.length, -1]);
        return unitRows(rows).dataSync<'float32'>();
      });
      const length = values.length / batch.length;
      batch.forEach((chip, i) => {
        const known = this.#remembered.get(chip) ?? new Map<string, Float32Array>();
        this.#remembered.set(chip, known.set(keyOf(chip), values.subarray(i * length, (i + 1) * length)));
      });
    }
    const byChip = chips.map((chip) => this.#remembered.get(chip)!.get(keyOf(chip))!);
    const values = new Float32Array(chips.length * byChip[0].length);
    byChip.forEach((own, i) => values.set(own, i * own.length));
    return tf.tensor2d(values, [chips.length * poses.length, byChip[0].length / poses.length]);
  }

  [Symbol.dispose](): void {
    tf.dispose([this.#weights, this.#moments]);
  }
}
