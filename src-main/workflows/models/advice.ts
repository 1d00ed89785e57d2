// What an analyst should know about the answers for some imagery, in the same sentences in the app and on the command line.
import type { MeasuredOn } from '../../../src-preload/shared/evaluation/measured-on.ts';
import type { Answer } from '../../../src-preload/shared/terms.ts';
import { traitsOf, unfamiliarity, type Traits } from '../../evaluation/familiarity.ts';
import type { Chip } from '../../imagery/chip.ts';
import { spreadOver } from '../review/test-set.ts';
import type { Classifier } from './classifier.ts';
import { GeometryDoubts, type Venue } from './geometry-doubts.ts';

/** Each batch is sampled until there are enough traits, and more thinly from then on. */
const ENOUGH_TRAITS = 24;
const LATER_TRAITS_A_BATCH = 2;

/** Watches chips being answered for. Loose `chips` each hold a target, whereas many `detections` are rightly unknown. */
export class Adviser {
  readonly #measuredOn?: MeasuredOn;
  readonly #doubts = new GeometryDoubts();
  readonly #traits: Traits[] = [];
  readonly #answers?: { unknown: number; total: number };

  constructor(measuredOn: MeasuredOn | undefined, kind: 'chips' | 'detections') {
    this.#measuredOn = measuredOn;
    if (kind === 'chips') this.#answers = { unknown: 0, total: 0 };
  }

  see(chips: Chip[], answers: Pick<Answer, 'known'>[]): void {
    const wanted = Math.max(ENOUGH_TRAITS - this.#traits.length, LATER_TRAITS_A_BATCH);
    this.#traits.push(...spreadOver(chips, wanted).flatMap((chip) => traitsOf(chip) ?? []));
    chips.forEach(({ geometry }, i) => this.#doubts.see(geometry, answers[i].known < 0));
    if (!this.#answers) return;
    this.#answers.unknown += answers.filter(({ known }) => known < 0).length;
    this.#answers.total += answers.length;
  }

  async advice(classifier: Classifier, venue: Venue): Promise<string[]> {
    return [
      ...(await this.#doubts.advice(classifier, venue)),
      ...unfamiliarity(this.#measuredOn, this.#traits, this.#answers),
    ];
  }
}
