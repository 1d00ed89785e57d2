import type { Recogniser } from '../recogniser.ts';
import { learnHeads } from './head.ts';
import { learn } from './learn.ts';
import type { MpfrPart } from './part.ts';
import { presetOf } from './presets.ts';
import { MpfrScorer } from './scorer.ts';
import type { MpfrSettings } from './settings.ts';
import { train } from './train.ts';

/** Multi-centre prototypes of a frozen network's features. See docs/mpfr.md. */
export const mpfr: Recogniser<MpfrPart, MpfrSettings> = {
  learnExtractor: train,
  learn,
  learnHeads,
  scorer: (parts, settings, shared) => new MpfrScorer(parts, presetOf(settings), shared!.extractor!, shared!.heads),
};
