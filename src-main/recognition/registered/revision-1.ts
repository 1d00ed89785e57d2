// Scores the models of revision 1 as they were released. Nothing here is tuned any more: a change would alter the
// answers of stored models.
import { greatest, group, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { decide } from '../open-set.ts';
import type { Prediction, Reconstruction, Scorer, Stored } from '../recogniser.ts';
import { softmax } from '../softmax.ts';
import { fitOf } from './atoms.ts';
import { inAlikeBatches, octaveOf } from './batches.ts';
import { chipCountOf, type Revision1Class } from './class-model.ts';
import { fieldsOf } from './field.ts';
import { biasFor, Matcher, oncePerWarp, scoresOf, type Score } from './matching.ts';
import { evenOut, liesUnevenly } from '../../preprocess/ground.ts';

interface Learned {
  index: number;
  chipCount: number;
  frame: Frame;
  expected: Revision1Class['expected'];
  matcher: Matcher;
}

/** The answer of classes at one scale. `strength` sets it beside those of other scales. */
function answerOf(chip: Chip, classes: Learned[], scores: Score[]): Prediction & { strength: number } {
  const fitAt = (index: number): number => fitOf(scores[index].match!.explained);
  const prediction = decide(
    scores.map(({ score }) => score),
    {
      fitMargin(best) {
        const { usualFit, lowFit, lowEnergy } = classes[best].expected;
        const [seen, learned] = [chip.geometry.depressionDeg, classes[best].frame.depressionDeg];
        const allowance = seen && learned ? Math.min(0.02 * Math.abs(seen - learned), 0.3) : 0;
        const faintness = Math.max(lowEnergy - 0.5 - Math.log(scores[best].match!.energy + 1e-6), 0);
        return (fitAt(best) - Math.min(0.8 * usualFit, lowFit)) / 2 + allowance - faintness;
      },
      neededLead: (best, rival) => classes[best].matcher.separationFrom(classes[rival].matcher) / 2,
      sharpness(best, other) {
        const { usualFit, lowFit } = classes[best].expected;
        const doubt = 1 + 3 / Math.min(classes[best].chipCount, classes[other].chipCount);
        return 22 / Math.max((usualFit - lowFit) / 0.4, 1) / doubt;
      },
    },
  );
  return { ...prediction, strength: prediction.known - Math.max(1 - fitAt(prediction.best), 0) };
}

export class Revision1Scorer implements Scorer {
  readonly #classes: Learned[];

  constructor(classes: Stored<Revision1Class>[]) {
    this.#classes = classes.map(({ id, data }, index) => {
      const [chipCount, { frame, expected }] = [chipCountOf(data), data];
      const matcher = new Matcher(data, {
        key: id,
        frame,
        bias: biasFor(chipCount),
        established: index,
        triesEveryShift: true,
      });
      return { index, chipCount, frame, expected, matcher };
    });
  }

  #judge(chips: Chip[], evened: boolean): Prediction[] {
    if (chips.length === 0) return [];
    const look = {
      key: `evened ${evened}`,
      fieldsOf: oncePerWarp((some, frame) => fieldsOf(some, frame, evened ? evenOut : undefined)),
    };
    const scales = [...group(this.#classes, ({ frame }) => octaveOf(chips[0], frame)).values()];
    const scores = scales.map((classes) =>
      scoresOf(
        chips,
        classes.map(({ matcher }) => matcher),
        look,
      ),
    );
    return chips.map((chip, i) => {
      const answers = scales.map((classes, scale) => ({ classes, ...answerOf(chip, classes, scores[scale][i]) }));
      const shares = softmax(answers.map(({ strength }) => 8 * strength));
      const probabilities = new Float32Array(this.#classes.length);
      answers.forEach((answer, scale) =>
        answer.classes.forEach(
          ({ index }, place) => (probabilities[index] = shares[scale] * answer.probabilities[place]),
        ),
      );
      const { classes, best, known } = greatest(answers, ({ strength }) => strength)!;
      return { best: classes[best].index, known, probabilities };
    });
  }

  /** An unknown chip on uneven ground is evened out and judged again. */
  predict(chips: Chip[]): Prediction[] {
    return inAlikeBatches(
      chips,
      this.#classes.map(({ frame }) => frame),
      (batch) => {
        const predictions = this.#judge(batch, false);
        const doubtful = range(batch.length).filter(
          (i) => predictions[i].known < 0 && liesUnevenly(batch[i], this.#classes[predictions[i].best].frame),
        );
        this.#judge(
          doubtful.map((i) => batch[i]),
          true,
        ).forEach((second, i) => {
          if (second.known > predictions[doubtful[i]].known) predictions[doubtful[i]] = second;
        });
        return predictions;
      },
    );
  }

  explain(chip: Chip, classIndex: number): Reconstruction {
    const { frame, matcher } = this.#classes[classIndex];
    const adjustments = liesUnevenly(chip, frame) ? [undefined, evenOut] : [undefined];
    const { window, reconstruction } = matcher.atoms.explain(
      adjustments.flatMap((adjust) => fieldsOf([chip], frame, adjust)),
    );
    return { window, reconstruction };
  }

  dispose(): void {
    for (const { matcher } of this.#classes) matcher[Symbol.dispose]();
  }
}
