import type { ChipView } from '../../src-preload/contract/chips.ts';

interface View {
  title: string;
  meaning: string;
  needsModel?: true;
  /** It is listed only while it has chips. */
  occasional?: true;
}

export const VIEWS: Record<ChipView, View> = {
  triage: {
    title: 'Triage',
    meaning: 'All that waits for you, one chip at a time: possible, unknown and doubtful ones first.',
  },
  all: { title: 'All chips', meaning: 'Every chip in the project.' },
  unlabelled: { title: 'Unlabelled', meaning: 'Chips that no one has labelled or set aside.' },
  possibly: {
    title: 'Possibly',
    meaning:
      'Chips for which the live model offers a class that it cannot be sure of. Confirming a few makes that class strong.',
    occasional: true,
  },
  unknown: { title: 'Unknown', meaning: 'Chips that the live model calls unknown.', needsModel: true },
  doubtful: { title: 'Doubtful', meaning: 'Chips that the live model is unsure of.', needsModel: true },
  disagreeing: {
    title: 'Disagreeing',
    meaning: 'Chips that the live model is sure are of another class than their label.',
    needsModel: true,
  },
  accepted: {
    title: 'Accepted',
    meaning: 'Predictions that were accepted, and that the model does not learn from.',
    occasional: true,
  },
  conflicting: { title: 'Conflicting', meaning: 'Chips that were imported under two labels.', occasional: true },
  unsure: { title: 'Unsure', meaning: 'Chips that were set aside as unsure.', occasional: true },
  'not-target': {
    title: 'Not a target',
    meaning: 'Chips that were set aside as not a target. The next update learns from them.',
    occasional: true,
  },
};
