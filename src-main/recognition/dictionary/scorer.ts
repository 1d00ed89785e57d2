import { max, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { solve } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D, type Tensor3D } from '../../tensor/tensorflow.ts';
import type { Reconstruction, Prediction, Scorer } from '../recogniser.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import { predictionOf, calibrationOf, type Calibration } from './calibration.ts';
import type { DictionaryClass } from './learn.ts';
import type { DictionarySettings } from './settings.ts';
import { floatsOf } from './solver.ts';
import { windowsOf, type View } from './window.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 128;

/** Keeps ratios finite for a chip that a class reproduces exactly. */
const TINY = 1e-6;

/** Equations 10 to 12, for all classes at once. Smaller dictionaries are padded with zero atoms, which change nothing. */
export class DictionaryScorer implements Scorer {
  readonly #calibrations: Calibration[];
  readonly #frames: Frame[];
  readonly #settings: DictionarySettings;
  /** D [classes · atoms, pixels], m [classes, 1, atoms] and (DDᵀ + γI)⁻¹ [classes, atoms, atoms]. */
  readonly #tensors: { atoms: Tensor2D; means: Tensor3D; inverses: Tensor3D };

  constructor(models: DictionaryClass[], settings: DictionarySettings) {
    this.#calibrations = models.map((model) => calibrationOf(model.unexplained));
    this.#frames = models.map((model) => model.frame);
    this.#settings = settings;
    const atomCount = max(models, (model) => model.codes.mean.length)!;
    this.#tensors = tf.tidy(() => {
      const identity = tf.eye(atomCount);
      const padded = (values: Float32Array, width: number): Tensor2D => {
        const whole = new Float32Array(atomCount * width);
        whole.set(values);
        return tf.tensor2d(whole, [atomCount, width]);
      };
      const atoms = models.map((model) => padded(model.atoms, settings.window ** 2));
      const inverses = atoms.map((d) =>
        solve<Tensor2D>(d.matMul(d, false, true).add(identity.mul(settings.gamma)), identity),
      );
      return {
        atoms: tf.concat(atoms),
        means: tf.stack(models.map((model) => padded(model.codes.mean, 1).transpose())) as Tensor3D,
        inverses: tf.stack(inverses) as Tensor3D,
      };
    });
  }

  /** Equation 10 as ridge regression towards the class's mean code. Both results are [classes, chips, atoms]. */
  #code(windows: Float32Array): { likeness: Tensor3D; codes: Tensor3D } {
    const { atoms, means, inverses } = this.#tensors;
    const y = tf.tensor2d(windows, [windows.length / atoms.shape[1], atoms.shape[1]]);
    const likeness = tf
      .matMul(y, atoms, false, true)
      .reshape([y.shape[0], this.#calibrations.length, -1])
      .transpose<Tensor3D>([1, 0, 2]);
    return { likeness, codes: tf.matMul(likeness.add(means.mul(this.#settings.gamma)), inverses) };
  }

  /** Equation 11 for unit-length windows [chips, pixels]: for each chip, each class's measure. */
  measures(windows: Float32Array): number[][] {
    return withTensors(() => {
      const { gamma } = this.#settings;
      const { likeness, codes } = this.#code(windows);
      const offsets = codes.sub(this.#tensors.means);
      // At the optimum of equation 10, ‖y − xD‖² = ‖y‖² − x · (yDᵀ + γ(x − m)), so no reconstruction is needed.
      const errors = tf.sub(1, codes.mul(likeness.add(offsets.mul(gamma))).sum(2));
      const divergences = offsets.square().sum(2).div(codes.square().sum(2).sqrt().maximum(TINY));
      return errors.add(divergences.mul(gamma)).maximum(TINY).transpose<Tensor2D>().arraySync();
    });
  }

  #predictBatch(chips: Chip[]): Prediction[] {
    // Classes that see a chip alike share one window, and usually all do.
    const views: View[] = [];
    const viewsByClass = chips.map((chip) => {
      const first = views.length;
      return this.#frames.map((frame) => {
        const warp = warpOf(chip.geometry, frame);
        for (let index = first; index < views.length; index++) {
          if (views[index].warp.range === warp.range && views[index].warp.crossRange === warp.crossRange) return index;
        }
        return views.push({ chip, warp }) - 1;
      });
    });
    const { values, contrasts } = windowsOf(views, this.#settings);
    const measures = this.measures(values);
    return viewsByClass.map((seen) =>
      predictionOf(
        seen.map((view, classIndex) => measures[view][classIndex]),
        seen.map((view) => contrasts[view]),
        this.#calibrations,
      ),
    );
  }

  predict(chips: Chip[]): Prediction[] {
    return range(0, chips.length, BATCH_CHIPS).flatMap((first) =>
      this.#predictBatch(chips.slice(first, first + BATCH_CHIPS)),
    );
  }

  explain(chip: Chip, classIndex: number): Reconstruction {
    const size = { width: this.#settings.window, height: this.#settings.window };
    const { values } = windowsOf([{ chip, warp: warpOf(chip.geometry, this.#frames[classIndex]) }], this.#settings);
    const reconstruction = withTensors(() => {
      const code = this.#code(values).codes.slice(classIndex, 1).reshape<Tensor2D>([1, -1]);
      return floatsOf(code.matMul(this.#tensors.atoms.slice(classIndex * code.size, code.size)));
    });
    return { window: { ...size, values }, reconstruction: { ...size, values: reconstruction } };
  }

  dispose(): void {
    tf.dispose(this.#tensors);
  }
}
