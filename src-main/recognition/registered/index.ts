import type { Recogniser } from '../recogniser.ts';
import { learn } from './learn.ts';
import type { RegisteredPart } from './part.ts';
import { RegisteredScorer } from './scorer.ts';
import type { RegisteredSettings } from './settings.ts';

/** Registers a chip to each class and rebuilds it from that class's nearest views. See docs/registered.md. */
export const registered: Recogniser<RegisteredPart, RegisteredSettings> = {
  learn,
  frameOf: ({ frame }) => frame,
  scorer: ({ classes }) => new RegisteredScorer(classes.map(({ learned }) => learned.data)),
};
