import type { ChipView } from '../../src-preload/contract/chips.ts';

export const VIEWS: Record<ChipView, { title: string; meaning: string; needsModel?: true }> = {
  all: { title: 'All chips', meaning: 'Every chip in the project.' },
  unlabelled: { title: 'Unlabelled', meaning: 'Chips that no one has labelled.' },
  unknown: { title: 'Unknown', meaning: 'Chips that the live model calls unknown.', needsModel: true },
  doubtful: { title: 'Doubtful', meaning: 'Chips that the live model is unsure of.', needsModel: true },
  disagreeing: {
    title: 'Disagreeing',
    meaning: 'Chips for which the live model names another class than their label.',
    needsModel: true,
  },
};
