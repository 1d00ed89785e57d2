import type { Evaluation, Review, Share, VersionSummary } from '../../contract/models.ts';
import { count, counted, percent } from '../words.ts';

export type EvaluatedClass = Evaluation['classes'][number];

/** An evaluation's totals, with those first that an analyst lives by. */
export const TOTALS = [
  { field: 'namedRightly', title: 'Open-set accuracy', meaning: 'Known targets named rightly', good: 1 },
  { field: 'namedWrongly', title: 'Misclassification', meaning: 'Known targets named wrongly', good: -1 },
  { field: 'unknownsAccepted', title: 'False acceptance', meaning: 'Unknown objects accepted', good: -1 },
  { field: 'accuracy', title: 'Closed-set accuracy', meaning: 'Best class right, named or not', good: 1 },
] as const;
export type Total = (typeof TOTALS)[number];

/** A total of the live model and of the version beside it, on the same chips. */
export function comparisonOf({ field }: Total, review: Review): { before: Share; after: Share } | undefined {
  const [before, after] =
    field === 'unknownsAccepted'
      ? [review.live?.[field], review.evaluation[field]]
      : [review.commonClasses?.before[field], review.commonClasses?.after[field]];
  return before && after ? { before, after } : undefined;
}

export const DECISIONS: Record<string, string> = { approve: 'Approved', reject: 'Rejected', rollback: 'Restored' };

/** Its approval, and any decision since. */
export function decisionsOn({ approval, decision }: VersionSummary): NonNullable<VersionSummary['decision']>[] {
  return [approval, decision?.action === 'approve' ? null : decision].filter((one) => one !== null);
}

export const CROSS_VALIDATED =
  '† Cross-validated: too few chips to spare any, so each was scored by a model learned without it.';

export const STAND_INS =
  'Test chips of learned classes stand in for unknown objects: each is scored by the model without its own class.';

export const VALIDATION =
  'The curve comes from a third of the test chips. A version whose threshold is set by hand is measured on the rest.';

/** Concerns tell of a change for the worse, and so are silent on a model that has never rejected much. */
export const rejectionCaution = ({ unknownsAccepted }: Evaluation): string | undefined =>
  unknownsAccepted && unknownsAccepted.low > 0.5
    ? 'This model takes most unknown objects for a known class, so do not count on it to point out a new type.'
    : undefined;

export function noConcerns(live: Evaluation | null): string {
  const held = live?.unknownsAccepted ? 'precision and rejection' : 'precision';
  return live ? `No class got worse, ${held} held, and every class was measured.` : 'Every class was measured.';
}

export function supersededText(versions: number[]): string {
  const names = versions.map((version) => `v${version}`).join(', ');
  return versions.length === 1 ? `the waiting candidate ${names}` : `the waiting candidates ${names}`;
}

export const leaksMostly = ({ leftOut, namedRightly }: Evaluation): boolean =>
  leftOut.leaking > (namedRightly?.total ?? 0);

/** Which test chips count in no figure and why, in a sentence for each reason. */
export function leftOutNotes(evaluation: Evaluation): string[] {
  const { leaking, unshared, validation } = evaluation.leftOut;
  const are = (chips: number): string => `${counted(chips, 'test chip is', 'test chips are')} left out`;
  const flattered = evaluation.withLeftOut?.namedRightly;
  return [
    leaking > 0 && `${are(leaking)}, for showing the same object or look as a training chip.`,
    unshared > 0 &&
      `${are(unshared)}, since the two versions are compared only on chips that neither has learned from.`,
    validation > 0 && `${are(validation)}, since a threshold that is set by hand is chosen on them.`,
    leaking + unshared > 0 &&
      flattered &&
      `With them, ${percent(flattered.value)} (${fraction(flattered)}) would count as named rightly.`,
    leaksMostly(evaluation) && 'For a split that does not leak, let the app choose the roles, and update.',
  ].filter((note) => typeof note === 'string');
}

export const fraction = ({ count: part, total }: Share): string => `${count(part)}/${count(total)}`;

export const interval = ({ low, high }: Pick<Share, 'low' | 'high'>): string =>
  `${percent(low).slice(0, -1)}–${percent(high)}`;

/** The counts, and the groups where they are fewer than the chips. */
export const evidence = (share: Share): string =>
  fraction(share) + (share.groups < share.total ? ` in ${counted(share.groups, 'group')}` : '');

export const inFull = (share: Share): string => `${evidence(share)}, 95% interval ${interval(share)}`;

/** A class's recall or precision, or why it has none. */
export function measureOf(entry: EvaluatedClass, measure: 'recall' | 'precision'): Share | string {
  if (!entry.inModel) return 'not in model';
  return entry[measure] ?? (measure === 'precision' && entry.recall ? 'never named' : 'not measured');
}

/** How far a class's recall moved, in points. Null unless it was measured both times. */
export function recallChange(entry: EvaluatedClass, before?: EvaluatedClass): number | null {
  return entry.inModel && before?.inModel && entry.recall && before.recall
    ? 100 * (entry.recall.value - before.recall.value)
    : null;
}

export function provisionalText(names: string[]): string {
  const [is, it] = names.length === 1 ? ['is', 'it'] : ['are', 'they'];
  return `${names.join(', ')} ${is} provisional. What ${it} cannot name yet is offered as "possibly", first in Triage: confirm a few, and update again.`;
}
