import type { Recogniser, Stored } from '../recogniser.ts';
import { appearancesOf, isProvisional, type Revision1Class, type StoredClass } from './class-model.ts';
import { combine, learn } from './learn.ts';
import { Revision1Scorer } from './revision-1.ts';
import { RegisteredScorer } from './scorer.ts';
import type { RegisteredSettings } from './settings.ts';

/** Matches a chip to each class's nearest views, and to its descriptors. See docs/methods.md. */
export const registered: Recogniser<StoredClass, RegisteredSettings> = {
  learn,
  combine: (one, other, { prototypes }, _, commonShare) => combine(one.data, other.data, prototypes, commonShare),
  isProvisional: ({ data }) => appearancesOf(data).every(isProvisional),
  framesOf: (learned) => appearancesOf(learned).map(({ frame }) => frame),
  scorer: (model) =>
    model.revision === 1
      ? new Revision1Scorer(model.classes.map(({ learned }) => learned as Stored<Revision1Class>))
      : new RegisteredScorer(model),
};
