import { group, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { warpOf } from '../../preprocess/frame.ts';
import type { Extractor, Fit, Head, Prediction, Scorer } from '../recogniser.ts';
import { Network } from './extractor.ts';
import { logitsOf } from './head.ts';
import { batchOf, inputsOf } from './inputs.ts';
import { unitRows } from './losses.ts';
import type { MpfrPart } from './part.ts';
import type { Preset } from './presets.ts';
import { Space } from './space.ts';
import { expectationOf, handicapOf, verdictOf, type Evidence, type Expectation } from './verdict.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 256;

/** So many of a class's prototypes show what it can expect of a new chip, and so many are drawn on the map. */
const PROBES = 128;
const MAPPED_PROTOTYPES = 10;

const gapBetween = (one?: number, other?: number): number => (one && other ? Math.abs(one - other) : 0);

export class MpfrScorer implements Scorer {
  readonly #parts: MpfrPart[];
  readonly #preset: Preset;
  readonly #network: Network;
  readonly #space: Space;
  /** [classes, width + 1], where the classifier is trained by replay. */
  readonly #heads?: Tensor2D;
  /** Measured when a class first comes into question. */
  readonly #expectations: Expectation[] = [];

  constructor(parts: MpfrPart[], preset: Preset, extractor: Extractor, heads: Head[] = []) {
    this.#parts = parts;
    this.#preset = preset;
    this.#network = new Network(extractor, preset);
    this.#space = new Space(parts);
    if (preset.classifier === 'replay') this.#heads = tf.tensor2d(heads.map((head) => Array.from(head)));
  }

  /** For each chip and class, a measure of the features in that class's frame. Classes that warp alike share features. */
  #measure(chips: Chip[], measure: (features: Tensor2D) => number[][]): number[][] {
    const all = chips.map((): number[] => []);
    const alike = group(this.#parts.keys(), (index) =>
      JSON.stringify(chips.map(({ geometry }) => warpOf(geometry, this.#parts[index].frame))),
    );
    for (const classes of alike.values()) {
      const values = withTensors(() => measure(this.#network.features(chips, this.#parts[classes[0]].frame)));
      for (const index of classes) all.forEach((row, chip) => (row[index] = values[chip][index]));
    }
    return all;
  }

  #expected(classIndex: number): Expectation {
    const { chipCount } = this.#parts[classIndex];
    return (this.#expectations[classIndex] ??= expectationOf(
      this.#space.fitsOfPrototypes(classIndex, PROBES),
      classIndex,
      chipCount,
    ));
  }

  #evidence(chips: Chip[]): Evidence[] {
    const heads = this.#heads;
    return range(0, chips.length, BATCH_CHIPS).flatMap((first) => {
      const batch = chips.slice(first, first + BATCH_CHIPS);
      const logits = heads && this.#measure(batch, (features) => logitsOf(features, heads).arraySync());
      return this.#measure(batch, (features) => this.#space.fits(features)).map((fits, i) => ({
        fits,
        scores: fits.map((fit, index) => fit + handicapOf(this.#parts[index].chipCount)),
        gapsDeg: this.#parts.map(({ frame }) => gapBetween(batch[i].geometry.depressionDeg, frame.depressionDeg)),
        logits: logits?.[i],
      }));
    });
  }

  #verdict(evidence: Evidence): Prediction {
    return verdictOf(evidence, (classIndex) => this.#expected(classIndex));
  }

  predict(chips: Chip[]): Prediction[] {
    return this.#evidence(chips).map((evidence) => this.#verdict(evidence));
  }

  /** A place is how well each class fits. The features themselves differ more by aspect than by class. */
  locate(chips: Chip[]): ReturnType<Required<Scorer>['locate']> {
    return {
      chips: this.#evidence(chips).map((evidence) => ({ place: evidence.fits, best: this.#verdict(evidence).best })),
      prototypes: this.#parts.map((_, classIndex) => this.#space.fitsOfPrototypes(classIndex, MAPPED_PROTOTYPES)),
    };
  }

  /** A network rebuilds no pixels, so each part of the window is kept as far as its features match the class's. */
  explain(chip: Chip, classIndex: number): Fit {
    const part = this.#parts[classIndex];
    const { side, features } = this.#preset;
    const views = inputsOf([chip], part.frame, this.#preset).map((input) => ({ input }));
    return withTensors(() => {
      const point = this.#space.project(this.#network.features([chip], part.frame));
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
