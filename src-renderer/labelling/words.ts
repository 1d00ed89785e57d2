import type { ChipSummary } from '../../src-preload/contract/chips.ts';

export const DECISION_WORDS: Record<ChipSummary['decision'], string> = {
  open: 'No label',
  labelled: 'Labelled',
  unsure: 'Unsure',
  'not-target': 'Not a target',
};
