// Other classifiers over the frozen features of `mpfr`, which serve only to be compared with it.
import { greatest, maxIndex } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { frameOf, type Frame } from '../../preprocess/frame.ts';
import { Network } from '../../recognition/mpfr/extractor.ts';
import { fitHeads, logitsOf } from '../../recognition/mpfr/head.ts';
import { mpfr } from '../../recognition/mpfr/index.ts';
import { trainingFeatures } from '../../recognition/mpfr/learn.ts';
import { unitRows } from '../../recognition/mpfr/losses.ts';
import { presetOf } from '../../recognition/mpfr/presets.ts';
import type { MpfrSettings } from '../../recognition/mpfr/settings.ts';
import type { ClassPart, Extractor, Head } from '../../recognition/recogniser.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { bestLinearHeads } from './linear-ceiling.ts';
import type { Subject } from './laboratory.ts';

/** A class's features [chips, width], and whether it came with the last step. */
interface Pupil {
  features: Tensor2D;
  isNew: boolean;
}

const meanOf = ({ features }: Pupil): Tensor2D => features.mean(0, true);

/** The class whose mean is nearest by cosine wins. A head ends in its bias. */
function simpleCil(classes: Pupil[]): Head[] {
  return classes.map((pupil) => Float32Array.of(...unitRows(meanOf(pupil)).dataSync(), 0));
}

/** Of an old class only the mean is used. The features of the most similar new class are moved there, and stand in. */
export function translated(classes: Pupil[]): Tensor2D[] {
  const donors = classes.filter(({ isNew }) => isNew);
  return classes.map((pupil) => {
    if (pupil.isNew) return pupil.features;
    const mean = meanOf(pupil);
    const donor = greatest(donors, (other) => unitRows(meanOf(other)).mul(mean).sum().dataSync()[0])!;
    return unitRows(donor.features.sub(meanOf(donor)).add(mean)) as Tensor2D;
  });
}

export const rivals = {
  simplecil: simpleCil,
  fetril: (classes) => fitHeads(translated(classes)),
  joint: (classes) => bestLinearHeads(classes.map(({ features }) => features)),
} satisfies Record<string, (classes: Pupil[]) => Head[]>;
export type RivalName = keyof typeof rivals;

/** Unlike a method's part it holds the chips, which joint training needs. */
interface RivalPart extends ClassPart {
  chips: Chip[];
}

/** A linear classifier needs all features in one geometry. */
const sharedFrame = ([first]: RivalPart[]): Frame => frameOf(first.chips.map(({ geometry }) => geometry));

export function rivalOf(name: RivalName): Subject<RivalPart, MpfrSettings> {
  const fit = (
    classes: { part: RivalPart; chips?: Chip[] }[],
    settings: MpfrSettings,
    extractor: Extractor,
  ): Head[] => {
    const preset = presetOf(settings);
    const frame = sharedFrame(classes.map(({ part }) => part));
    using network = new Network(extractor, preset);
    const pupilOf = ({ part, chips }: (typeof classes)[0]): Pupil => ({
      features: trainingFeatures(network, part.chips, frame, preset),
      isNew: chips !== undefined,
    });
    return withTensors(() => rivals[name](classes.map(pupilOf)));
  };
  return {
    learnExtractor: (lesson) => mpfr.learnExtractor!(lesson),
    learn: ({ chips }) => ({ chips }),
    // Only FeTrIL depends on which classes came last. The others fit in `scorer`, so that protocols share their steps.
    learnHeads:
      name === 'fetril' ? ({ classes, settings, extractor }) => fit(classes, settings, extractor!) : undefined,
    scorer(parts, settings, shared) {
      const extractor = shared!.extractor!;
      const rows =
        shared!.heads ??
        fit(
          parts.map((part) => ({ part })),
          settings,
          extractor,
        );
      const heads = tf.tensor2d(rows.map((head) => Array.from(head)));
      const frame = sharedFrame(parts);
      const network = new Network(extractor, presetOf(settings));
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
