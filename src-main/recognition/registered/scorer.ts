import { group, maxIndex, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { warpOf, type Frame } from '../../preprocess/frame.ts';
import type { Reconstruction, Prediction, Scorer } from '../recogniser.ts';
import { Atoms } from './atoms.ts';
import { evidenceOf, separationOf, type Learned } from './evidence.ts';
import { fieldsOf } from './field.ts';
import { isUneven } from './ground.ts';
import { levelsOf } from './levels.ts';
import { chipCountOf, type RegisteredPart } from './part.ts';
import { predictionOf, verdictOf } from './verdict.ts';

/** Enough for fast products, and few enough that memory stays flat. */
const BATCH_CHIPS = 256;

const liesUnevenly = (chip: Chip, frame: Frame): boolean => isUneven(levelsOf(chip, warpOf(chip.geometry, frame)));

export class RegisteredScorer implements Scorer {
  readonly #classes: Learned[];

  constructor(parts: RegisteredPart[]) {
    this.#classes = parts.map((part, index) => ({
      index,
      part,
      expected: part.expected,
      chipCount: chipCountOf(part),
      depressionDeg: part.frame.depressionDeg,
      atoms: new Atoms(part),
      separations: new Map(),
    }));
  }

  /** Fits are comparable only at about one resolution, so the classes at each octave reach a verdict of their own. */
  #judge(chips: Chip[], evened: boolean): Prediction[] {
    const octaveOf = ({ part }: Learned): number =>
      Math.round(Math.log2(warpOf(chips[0].geometry, part.frame).crossRange));
    const panels = [...group(this.#classes, octaveOf).values()].map((classes) => evidenceOf(chips, classes, evened));
    return chips.map(({ geometry }, chip) =>
      predictionOf(panels.map((evidence) => verdictOf(evidence[chip], geometry, separationOf))),
    );
  }

  /** For chips that every class warps alike. An unknown one on uneven ground is evened out and judged again. */
  #predictAlike(chips: Chip[]): Prediction[] {
    const predictions = this.#judge(chips, false);
    const doubtful = range(chips.length).filter(
      (i) => predictions[i].known < 0 && liesUnevenly(chips[i], this.#classes[predictions[i].best].part.frame),
    );
    const again = doubtful.map((i) => chips[i]);
    for (const [i, second] of again.length > 0 ? this.#judge(again, true).entries() : []) {
      if (second.known > predictions[doubtful[i]].known) predictions[doubtful[i]] = second;
    }
    return predictions;
  }

  predict(chips: Chip[]): Prediction[] {
    const predictions: Prediction[] = [];
    const frames = [...new Map(this.#classes.map(({ part: { frame } }) => [JSON.stringify(frame), frame])).values()];
    const alike = group(chips.keys(), (i) => JSON.stringify(frames.map((frame) => warpOf(chips[i].geometry, frame))));
    for (const indices of alike.values()) {
      for (let first = 0; first < indices.length; first += BATCH_CHIPS) {
        const batch = indices.slice(first, first + BATCH_CHIPS);
        this.#predictAlike(batch.map((i) => chips[i])).forEach((prediction, i) => (predictions[batch[i]] = prediction));
      }
    }
    return predictions;
  }

  explain(chip: Chip, classIndex: number): Reconstruction {
    const { atoms, part } = this.#classes[classIndex];
    const looks = liesUnevenly(chip, part.frame) ? [false, true] : [false];
    const fields = looks.flatMap((evened) => fieldsOf([chip], part.frame, { evened }));
    const matches = atoms.match(fields);
    const best = maxIndex(matches, ({ explained }) => explained);
    const match = matches[best];
    const samples = new Float32Array(atoms.window.size);
    atoms.window.read(fields[best], match.shift, samples);
    return { window: atoms.window.picture(samples), reconstruction: atoms.window.picture(atoms.reconstruction(match)) };
  }

  dispose(): void {
    for (const { atoms } of this.#classes) atoms[Symbol.dispose]();
  }
}
