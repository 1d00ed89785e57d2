import { greatest, group } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { LoadedModel, Prediction, Reconstruction, Scorer } from '../recogniser.ts';
import { inAlikeBatches, octaveOf } from './batches.ts';
import { candidatesOf, type Candidate } from './candidates.ts';
import type { StoredClass } from './class-model.ts';
import type { Decision } from './decision.ts';
import { looksOf } from './field.ts';
import { ScaleGroup } from './scale-group.ts';

/**
 * The surest of the decisions at each scale. A class that is learned at two zooms answers at the wider one, unless a
 * smaller class beats it at the finer.
 */
function standingOf(decisions: Decision[], groups: ScaleGroup[]): Decision {
  const isBeaten = ({ best }: Decision): boolean =>
    groups.some(
      ({ candidates }, i) => !decisions[i].best.wider && candidates.some(({ wider }) => wider === best.appearance),
    );
  const standing = decisions.filter((decision) => !decision.best.wider && !isBeaten(decision));
  return greatest(standing.length > 0 ? standing : decisions, ({ known }) => known)!;
}

export class RegisteredScorer implements Scorer {
  readonly #classCount: number;
  readonly #candidates: Candidate[];
  /** By their candidates' places. Which share a group depends on the chip's spacing. */
  readonly #groups = new Map<string, ScaleGroup>();

  constructor(model: LoadedModel<StoredClass>) {
    this.#classCount = model.classes.length;
    this.#candidates = candidatesOf(model);
  }

  #groupsFor(chip: Chip): ScaleGroup[] {
    const byOctave = group(this.#candidates.keys(), (index) =>
      octaveOf(chip, this.#candidates[index].appearance.frame),
    );
    return [...byOctave.values()].flatMap((indices) => {
      const candidates = indices.map((index) => this.#candidates[index]);
      if (candidates.every(({ kind }) => kind === 'negative')) return [];
      const key = indices.join();
      if (!this.#groups.has(key)) this.#groups.set(key, new ScaleGroup(candidates));
      return this.#groups.get(key)!;
    });
  }

  predict(chips: Chip[]): Prediction[] {
    const frames = this.#candidates.map(({ appearance }) => appearance.frame);
    return inAlikeBatches(chips, frames, (batch) => {
      const groups = this.#groupsFor(batch[0]);
      const decisions = groups.map((scale) => scale.decide(batch));
      return batch.map((_, chip) => {
        const { best, known, possibly, probabilities } = standingOf(
          decisions.map((ofScale) => ofScale[chip]),
          groups,
        );
        const all = new Float32Array(this.#classCount).map((_, owner) => probabilities.get(owner) ?? 0);
        return { best: best.owner!, known, possibly, probabilities: all };
      });
    });
  }

  explain(chip: Chip, classIndex: number): Reconstruction {
    const own = this.#candidates.filter(
      ({ owner, kind, wider }) => owner === classIndex && kind !== 'negative' && !wider,
    );
    const attempts = own.map(({ appearance, matchers }) => {
      const [{ plain, masked = plain, isOutshone }] = looksOf([chip], appearance.frame, 'whole');
      return matchers.whole.atoms.explain(isOutshone && chip.box ? [masked] : [plain, masked]);
    });
    const { window, reconstruction } = greatest(attempts, ({ explained }) => explained)!;
    return { window, reconstruction };
  }

  dispose(): void {
    for (const { matchers } of this.#candidates)
      for (const matcher of Object.values(matchers)) matcher?.[Symbol.dispose]();
  }
}
