import { group, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { warpOf } from '../../preprocess/frame.ts';
import type { Embedding, Prediction, Reconstruction, Scorer } from '../recogniser.ts';
import { Network, type Extractor } from './extractor.ts';
import { logitsOf, type Head } from './head.ts';
import { batchOf, inputsOf } from './inputs.ts';
import { unitRows } from './losses.ts';
import type { MpfrClass } from './class-model.ts';
import type { Preset } from './presets.ts';
import { Space } from './space.ts';
import { expectationOf, predictionOf, type ClassFits, type Expectation } from './calibration.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 256;

/** So many of a class's prototypes show what it can expect of a new chip, and so many are drawn on the map. */
const PROBES = 128;
const MAPPED_PROTOTYPES = 10;

const gapBetween = (one?: number, other?: number): number => (one && other ? Math.abs(one - other) : 0);

export class MpfrScorer implements Scorer {
  readonly #models: MpfrClass[];
  readonly #preset: Preset;
  readonly #network: Network;
  readonly #space: Space;
  /** [classes, width + 1], where the classifier is trained by replay. */
  readonly #heads?: Tensor2D;
  /** Measured when a class first comes into question. */
  readonly #expectations: Expectation[] = [];

  constructor(models: MpfrClass[], preset: Preset, extractor: Extractor, heads: Head[] = []) {
    this.#models = models;
    this.#preset = preset;
    this.#network = new Network(extractor, preset);
    this.#space = new Space(models);
    if (preset.classifier === 'replay') this.#heads = tf.tensor2d(heads.map((head) => Array.from(head)));
  }

  /** For each chip and class, a measure of the features in that class's frame. Classes that warp alike share features. */
  #measure(chips: Chip[], measure: (features: Tensor2D) => number[][]): number[][] {
    const all = chips.map((): number[] => []);
    const alike = group(this.#models.keys(), (index) =>
      JSON.stringify(chips.map(({ geometry }) => warpOf(geometry, this.#models[index].frame))),
    );
    for (const classes of alike.values()) {
      const values = withTensors(() => measure(this.#network.features(chips, this.#models[classes[0]].frame)));
      for (const index of classes) all.forEach((row, chip) => (row[index] = values[chip][index]));
    }
    return all;
  }

  #expected(classIndex: number): Expectation {
    const { chipCount } = this.#models[classIndex];
    return (this.#expectations[classIndex] ??= expectationOf(
      this.#space.fitsOfPrototypes(classIndex, PROBES),
      classIndex,
      chipCount,
    ));
  }

  #classFits(chips: Chip[]): ClassFits[] {
    const heads = this.#heads;
    return range(0, chips.length, BATCH_CHIPS).flatMap((first) => {
      const batch = chips.slice(first, first + BATCH_CHIPS);
      const logits = heads && this.#measure(batch, (features) => logitsOf(features, heads).arraySync());
      return this.#measure(batch, (features) => this.#space.fits(features)).map((fits, i) => ({
        fits,
        chipCounts: this.#models.map(({ chipCount }) => chipCount),
        gapsDeg: this.#models.map(({ frame }) => gapBetween(batch[i].geometry.depressionDeg, frame.depressionDeg)),
        logits: logits?.[i],
      }));
    });
  }

  #prediction(classFits: ClassFits): Prediction {
    return predictionOf(classFits, (classIndex) => this.#expected(classIndex));
  }

  predict(chips: Chip[]): Prediction[] {
    return this.#classFits(chips).map((classFits) => this.#prediction(classFits));
  }

  /** A place is how well each class fits. The features themselves differ more by aspect than by class. */
  embed(chips: Chip[]): Embedding {
    return {
      chips: this.#classFits(chips).map((classFits) => ({
        place: classFits.fits,
        best: this.#prediction(classFits).best,
      })),
      prototypes: this.#models.map((_, classIndex) => this.#space.fitsOfPrototypes(classIndex, MAPPED_PROTOTYPES)),
    };
  }

  /** A network rebuilds no pixels, so each part of the window is kept as far as its features match the class's. */
  explain(chip: Chip, classIndex: number): Reconstruction {
    const model = this.#models[classIndex];
    const { side, features } = this.#preset;
    const views = inputsOf([chip], model.frame, this.#preset).map((input) => ({ input }));
    return withTensors(() => {
      const point = this.#space.project(this.#network.features([chip], model.frame));
      const prototype = this.#space.nearest(point, classIndex);
      const cells = this.#network.cells(views);
      // Middle features are a grid of cells. Last ones are the mean of the cells, so each is compared with the whole.
      const [own, wanted] =
        features === 'middle'
          ? [point, prototype].map((whole) => whole.reshape([-1, cells.shape[3]]))
          : [this.#space.project(unitRows(cells.reshape([-1, cells.shape[3]])) as Tensor2D), prototype];
      const match = unitRows(own)
        .mul(unitRows(wanted))
        .sum(1)
        .relu()
        .reshape([...cells.shape.slice(0, 3), 1]);
      const window = batchOf(views, side).slice([0, 0, 0, 0], [1, side, side, 1]);
      const kept = window.mul(match.resizeBilinear([side, side], false, true));
      const [values, keptValues] = [window, kept].map((image) => image.dataSync<'float32'>());
      return {
        window: { width: side, height: side, values },
        reconstruction: { width: side, height: side, values: keptValues },
      };
    });
  }

  dispose(): void {
    this.#network[Symbol.dispose]();
    this.#space[Symbol.dispose]();
    this.#heads?.dispose();
  }
}
