import type { Evaluation, Share } from '../../contract/models.ts';
import { count, percent } from '../words.ts';

export type EvaluatedClass = Evaluation['classes'][number];

/** An evaluation's totals: the field, its title and its meaning. */
export const TOTALS = [
  ['accuracy', 'Accuracy', 'Of the chips of learned classes, those whose best class is right'],
  ['namedRightly', 'Named rightly', 'The same, with "unknown" counted as a miss'],
  ['unknownsRejected', 'Unknowns rejected', 'Of the chips of classes that it has not learned, those called unknown'],
] as const;

export const DECISIONS: Record<string, string> = { approve: 'Approved', reject: 'Rejected', rollback: 'Restored' };

export const CROSS_VALIDATED =
  '† Cross-validated: too few chips to spare any, so each was scored by a model learned without it.';

export const STAND_INS =
  'Every labelled class is learned, so the unknowns are test chips scored with their own class taken out.';

export const fraction = ({ count: part, total }: Share): string => `${count(part)}/${count(total)}`;

export const interval = ({ low, high }: Share): string => `${percent(low).slice(0, -1)}–${percent(high)}`;

export const inFull = (share: Share): string => `${fraction(share)}, 95% interval ${interval(share)}`;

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
