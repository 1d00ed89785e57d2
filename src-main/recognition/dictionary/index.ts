import type { Recogniser } from '../recogniser.ts';
import { learn, type DictionaryClass } from './learn.ts';
import { DictionaryScorer } from './scorer.ts';
import type { DictionarySettings } from './settings.ts';

/** Divergence-constrained class-specific dictionaries. See docs/methods.md. */
export const dictionary: Recogniser<DictionaryClass, DictionarySettings> = {
  learn,
  framesOf: ({ frame }) => [frame],
  scorer: ({ classes, settings }) =>
    new DictionaryScorer(
      classes.map(({ learned }) => learned.data),
      settings,
    ),
};
