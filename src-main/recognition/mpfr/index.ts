import type { Recogniser } from '../recogniser.ts';
import type { MpfrClass } from './class-model.ts';
import type { Extractor } from './extractor.ts';
import { learnHeads, type Head } from './head.ts';
import { combine, learn } from './learn.ts';
import { presetOf } from './presets.ts';
import { MpfrScorer } from './scorer.ts';
import type { MpfrSettings } from './settings.ts';
import { train } from './train.ts';

const replays = (settings: MpfrSettings): boolean => presetOf(settings).classifier === 'replay';

/** Multi-centre prototypes of a frozen network's features. See docs/methods.md. */
export const mpfr: Recogniser<MpfrClass, MpfrSettings> = {
  learnShared: train,
  combine: (one, other, settings, seed, commonShare) =>
    combine(one.data, other.data, commonShare, presetOf(settings), seed),
  learn,
  framesOf: ({ frame }) => [frame],
  jointReadsChips: replays,
  learnJoint: (model, chips, seed) => (replays(model.settings) ? learnHeads(model, chips, seed) : undefined),
  scorer: ({ classes, settings, shared, joint }) =>
    new MpfrScorer(
      classes.map(({ learned }) => learned.data),
      presetOf(settings),
      shared!.data as Extractor,
      joint?.data as Head[] | undefined,
    ),
};
