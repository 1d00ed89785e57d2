import { maxIndex, sum } from 'd3-array';
import { mpfr } from '../mpfr/index.ts';
import type { MpfrClass } from '../mpfr/class-model.ts';
import { MpfrSettings } from '../mpfr/settings.ts';
import type { ClassModel, Prediction, Recogniser } from '../recogniser.ts';
import { registered } from '../registered/index.ts';
import { RegisteredSettings } from '../registered/settings.ts';
import { halfOf } from './halves.ts';
import type { FusedSettings } from './settings.ts';

export interface FusedClass extends ClassModel {
  registered: ReturnType<typeof registered.learn>;
  /** Negative examples are learned by `registered` alone. */
  mpfr?: MpfrClass;
}

const REGISTERED_SETTINGS = RegisteredSettings.parse({});

/** So that neither method can rule a class out alone. */
const MIN_PROBABILITY = 1e-30;

/**
 * The geometric mean of the probabilities. The first says how well known the chip is, and how likely it is to be of no
 * class. Where it names another class, so does the second if that is less sure. In revision 1 it then did so alone.
 */
export function fuse(first: Prediction, second: Prediction, revision: number): Prediction {
  const odds = Array.from(first.probabilities, (probability, index) =>
    Math.sqrt((probability + MIN_PROBABILITY) * (second.probabilities[index] + MIN_PROBABILITY)),
  );
  const [best, gain] = [maxIndex(odds), sum(first.probabilities) / sum(odds)];
  const probabilities = Float32Array.from(odds, (value) => gain * value);
  if (best === first.best) return { ...first, probabilities };
  const known = revision === 1 && best === second.best ? second.known : Math.min(first.known, second.known);
  return { best, known, probabilities };
}

/** `registered` and the compact `mpfr`, which err on different chips where a class is small. See docs/methods.md. */
export const fused: Recogniser<FusedClass, FusedSettings> = {
  learnShared: (input) => mpfr.learnShared!({ ...input, settings: MpfrSettings.parse(input.settings) }),

  learn: ({ earlier, settings, onProgress, ...input }) => ({
    registered: registered.learn({
      ...input,
      earlier: earlier?.registered,
      settings: REGISTERED_SETTINGS,
      onProgress: (fraction) => onProgress?.(fraction / 2),
    }),
    ...(!input.isNegative && {
      mpfr: mpfr.learn({
        ...input,
        earlier: earlier?.mpfr,
        settings: MpfrSettings.parse(settings),
        onProgress: (fraction) => onProgress?.((1 + fraction) / 2),
      }),
    }),
  }),

  isProvisional: (learned) => registered.isProvisional!({ ...learned, data: learned.data.registered }),
  framesOf: (learned) => registered.framesOf(learned.registered),

  scorer(model) {
    const byViews = registered.scorer(halfOf(model, 'registered', REGISTERED_SETTINGS));
    const byFeatures = mpfr.scorer(halfOf(model, 'mpfr', MpfrSettings.parse(model.settings)));
    return {
      predict(chips) {
        const others = byFeatures.predict(chips);
        return byViews.predict(chips).map((prediction, i) => fuse(prediction, others[i], model.revision));
      },
      explain: (chip, classIndex) => byViews.explain(chip, classIndex),
      embed(chips) {
        const [places, predictions] = [byFeatures.embed!(chips), this.predict(chips)];
        return { ...places, chips: places.chips.map(({ place }, i) => ({ place, best: predictions[i].best })) };
      },
      dispose() {
        byViews.dispose();
        byFeatures.dispose();
      },
    };
  },
};
