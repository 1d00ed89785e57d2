import type { Evaluation, Share } from '../../src-preload/contract/models.ts';
import { count, percent } from '../core/format.ts';

export type EvaluatedClass = Evaluation['classes'][number];

export const CROSS_VALIDATED =
  '† Cross-validated: too few chips to spare any, so each was scored by a model learned without it.';

export const fraction = ({ count: part, total }: Share): string => `${count(part)}/${count(total)}`;

export const interval = ({ low, high }: Share): string => `${percent(low).slice(0, -1)}–${percent(high)}`;

export const inFull = (share: Share): string => `${fraction(share)}, 95% interval ${interval(share)}`;

/** A class's recall or precision, or why it has none. */
export function measureOf(entry: EvaluatedClass, measure: 'recall' | 'precision'): Share | string {
  if (!entry.inModel) return 'not in model';
  return entry[measure] ?? (measure === 'precision' && entry.recall ? 'never named' : 'not measured');
}
