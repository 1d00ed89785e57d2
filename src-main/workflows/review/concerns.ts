// What speaks against a version.
import { greatest, sort, sum } from 'd3-array';
import { Concern, type Evaluation, type Share } from '../../../src-preload/contract/models.ts';
import { fraction } from '../../../src-preload/shared/evaluation/wording.ts';
import { counted, percent } from '../../../src-preload/shared/words.ts';

/** Any new class takes a stray chip from precision and from rejection, so those may fall by this much unremarked. */
const TOLERANCE = 0.01;

/** A class that is recalled less often than this is missed more often than not. */
const SELDOM = 0.5;

/** A class absorbs another if it takes this share of its chips, and more than one. */
const ABSORBED_SHARE = 0.1;

/** What is known of a class that differs from the live model's, beyond its figures. */
export interface LearnedClass {
  id: number;
  /** What all of its training chips come from, if that is one thing. */
  onlySource?: 'scene' | 'object';
  /** How many chips that the live model learned it from are lost to a model file's class. */
  lostChips: number;
}

const shown = (share: Share): string => `${percent(share.value)} (${fraction(share)})`;
const fromTo = (before: Share, after: Share): string => `from ${shown(before)} to ${shown(after)}`;

function rejectionConcerns(
  { unknownsAccepted: after }: Evaluation,
  live: Evaluation | null,
  isMoreLenient: boolean,
): Concern[] {
  const before = live?.unknownsAccepted;
  if (isMoreLenient && !(before && after))
    return [
      {
        kind: 'rejection',
        name: '',
        text: 'The threshold is more lenient, and no test chips can show what that lets in.',
      },
    ];
  if (!before || !after || after.value - before.value <= TOLERANCE) return [];
  return [
    { kind: 'rejection', name: '', text: `Rejection fell: unknown objects accepted rose ${fromTo(before, after)}.` },
  ];
}

function absorbedBy(column: number, { classes, counts }: Evaluation, live: Evaluation | null): string | undefined {
  const takenFrom = (row: number): number => counts[row][column] - (live?.counts[row][column] ?? 0);
  const rows = [...classes.keys()].filter(
    (row) => row !== column && takenFrom(row) > 1 && takenFrom(row) >= ABSORBED_SHARE * sum(counts[row]),
  );
  const worst = greatest(rows, (row) => takenFrom(row) / sum(counts[row]));
  if (worst === undefined) return undefined;
  const more = rows.length > 1 ? `, and part of ${counted(rows.length - 1, 'more class', 'more classes')}` : '';
  return `${counts[worst][column]} of the ${sum(counts[worst])} chips of ${classes[worst].name}${more}`;
}

function classConcerns(
  index: number,
  evaluation: Evaluation,
  live: Evaluation | null,
  learned?: LearnedClass,
): Concern[] {
  const { name, inModel, recall, precision } = evaluation.classes[index];
  const before = live?.classes[index].inModel ? live.classes[index] : undefined;
  const concerns: Concern[] = [];
  const raise = (kind: Concern['kind'], text: string): unknown =>
    concerns.push({ kind, name, text: `${name} ${text}.` });
  if (!inModel) {
    if (before) raise('removed', `is in version ${live?.version}, but not in this one`);
    return concerns;
  }
  if (!recall)
    raise('not-measured', `was not measured: it has no ${evaluation.withLeftOut ? 'independent ' : ''}test chips`);
  if (recall && before?.recall && recall.value < before.recall.value)
    raise('worse', `got worse: recall fell ${fromTo(before.recall, recall)}`);
  if (precision && before?.precision && before.precision.value - precision.value > TOLERANCE)
    raise('precision', `is named wrongly more often: precision fell ${fromTo(before.precision, precision)}`);
  if (recall && !before && recall.value < SELDOM) raise('seldom-recalled', `is seldom recalled: ${shown(recall)}`);
  const absorbed = learned && absorbedBy(index, evaluation, live);
  if (absorbed) raise('absorbs', `absorbs others: it takes ${absorbed}`);
  if (learned?.lostChips)
    raise(
      'replaced',
      `is replaced by the model file's: what was learned here from ${counted(learned.lostChips, 'chip')} is lost`,
    );
  if (learned?.onlySource)
    raise('one-source', `rests on one ${learned.onlySource}, so its figures may not hold for another`);
  return concerns;
}

/** The gravest kinds come first. */
export function concernsAbout(
  evaluation: Evaluation,
  live: Evaluation | null,
  learned: LearnedClass[],
  isMoreLenient: boolean,
): Concern[] {
  const byId = new Map(learned.map((one) => [one.id, one]));
  const ofClasses = evaluation.classes.flatMap(({ id }, index) => classConcerns(index, evaluation, live, byId.get(id)));
  return sort([...rejectionConcerns(evaluation, live, isMoreLenient), ...ofClasses], ({ kind }) =>
    Concern.shape.kind.options.indexOf(kind),
  );
}
