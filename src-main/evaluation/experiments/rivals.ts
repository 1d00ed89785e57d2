// Other classifiers over the frozen features of `mpfr`, which serve only to be compared with it.
import { greatest, maxIndex } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { frameOf, type Frame } from '../../preprocess/frame.ts';
import { Network, type Extractor } from '../../recognition/mpfr/extractor.ts';
import { fitHeads, logitsOf, type Head } from '../../recognition/mpfr/head.ts';
import { mpfr } from '../../recognition/mpfr/index.ts';
import { trainingFeatures } from '../../recognition/mpfr/learn.ts';
import { unitRows } from '../../recognition/mpfr/losses.ts';
import { presetOf } from '../../recognition/mpfr/presets.ts';
import type { MpfrSettings } from '../../recognition/mpfr/settings.ts';
import type { ClassModel } from '../../recognition/recogniser.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { bestLinearHeads } from './linear-ceiling.ts';
import type { Subject } from './laboratory.ts';

/** A class's features [chips, width], and whether it came with the last step. */
interface ClassFeatures {
  features: Tensor2D;
  isNew: boolean;
}

const meanOf = ({ features }: ClassFeatures): Tensor2D => features.mean(0, true);

/** The class whose mean is nearest by cosine wins. A head ends in its bias. */
function simpleCil(classes: ClassFeatures[]): Head[] {
  return classes.map((one) => Float32Array.of(...unitRows(meanOf(one)).dataSync(), 0));
}

/** Of an old class only the mean is used. The features of the most similar new class are moved there, and stand in. */
export function translated(classes: ClassFeatures[]): Tensor2D[] {
  const donors = classes.filter(({ isNew }) => isNew);
  return classes.map((one) => {
    if (one.isNew) return one.features;
    const mean = meanOf(one);
    const donor = greatest(donors, (other) => unitRows(meanOf(other)).mul(mean).sum().dataSync()[0])!;
    return unitRows(donor.features.sub(meanOf(donor)).add(mean)) as Tensor2D;
  });
}

export const rivals = {
  simplecil: simpleCil,
  fetril: (classes) => fitHeads(translated(classes)),
  joint: (classes) => bestLinearHeads(classes.map(({ features }) => features)),
} satisfies Record<string, (classes: ClassFeatures[]) => Head[]>;
export type RivalName = keyof typeof rivals;

/** Unlike a method's class model it holds the chips, which joint training needs. */
interface RivalClass extends ClassModel {
  chips: Chip[];
}

/** A linear classifier needs all features in one geometry. */
const sharedFrame = ([{ learned }]: { learned: { data: RivalClass } }[]): Frame =>
  frameOf(learned.data.chips.map(({ geometry }) => geometry));

export function rivalOf(name: RivalName): Subject<RivalClass, MpfrSettings> {
  return {
    learnShared: (input) => mpfr.learnShared!(input),
    learn: ({ chips }) => ({ chips }),
    // Only FeTrIL depends on which classes came last. With the others, protocols share their steps.
    jointReadsChips: () => name === 'fetril',
    learnJoint({ classes, shared, settings }, latest) {
      const preset = presetOf(settings);
      using network = new Network(shared!.data as Extractor, preset);
      const featuresOf = ({ learned }: (typeof classes)[0], index: number): ClassFeatures => ({
        features: trainingFeatures(network, learned.data.chips, sharedFrame(classes), preset),
        isNew: latest[index] !== undefined,
      });
      return withTensors(() => rivals[name](classes.map(featuresOf)));
    },
    scorer({ classes, settings, shared, joint }) {
      const heads = tf.tensor2d((joint!.data as Head[]).map((head) => Array.from(head)));
      const frame = sharedFrame(classes);
      const network = new Network(shared!.data as Extractor, presetOf(settings));
      return {
        predict: (chips) =>
          withTensors(() => logitsOf(network.features(chips, frame), heads).softmax().arraySync()).map((row) => ({
            best: maxIndex(row),
            known: 0,
            probabilities: Float32Array.from(row),
          })),
        dispose() {
          heads.dispose();
          network[Symbol.dispose]();
        },
      };
    },
  };
}
