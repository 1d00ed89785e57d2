import type { Recogniser } from '../recogniser.ts';
import { learn, type DictionaryPart } from './learn.ts';
import { DictionaryScorer } from './scorer.ts';
import type { DictionarySettings } from './settings.ts';

/** Divergence-constrained class-specific dictionaries. See docs/dictionary.md. */
export const dictionary: Recogniser<DictionaryPart, DictionarySettings> = {
  learn,
  scorer: (parts, settings) => new DictionaryScorer(parts, settings),
};
