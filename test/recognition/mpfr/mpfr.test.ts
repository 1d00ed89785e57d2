import { decode, encode } from 'cbor-x';
import { mean, range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { offCentre } from '../../../src-main/evaluation/experiments/alterations.ts';
import type { Chip } from '../../../src-main/imagery/chip.ts';
import type { Extractor } from '../../../src-main/recognition/mpfr/extractor.ts';
import { mpfr } from '../../../src-main/recognition/mpfr/index.ts';
import type { MpfrClass } from '../../../src-main/recognition/mpfr/class-model.ts';
import { MpfrSettings } from '../../../src-main/recognition/mpfr/settings.ts';
import type { Prediction, Scorer } from '../../../src-main/recognition/recogniser.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';
import { generatedChips } from '../../support/generated-chips.ts';
import { loadedModel, stored } from '../../support/models.ts';

const training = range(3).map((target) => generatedChips(target, 16));
const testing = range(4).map((target) => generatedChips(target, 12, { seed: 2 }));

const train = (settings: Settings, more = {}) =>
  mpfr.learnShared!({
    classes: training.slice(0, 2),
    settings: MpfrSettings.parse(settings),
    seed: 1,
    pause: () => Promise.resolve(),
    ...more,
  });

let extractor: Extractor;
beforeAll(async () => void (extractor = await train({ epochs: 10 })));

const inputOf = (settings: Settings = {}) => ({ shared: extractor, settings: MpfrSettings.parse(settings), seed: 1 });

function withScorer<Result>(parts: MpfrClass[], work: (scorer: Scorer) => Result, settings?: Settings): Result {
  const model = loadedModel('mpfr', parts, inputOf(settings).settings, extractor);
  // Only the last class comes with its chips.
  const chips = parts.map((_, i) => (i === parts.length - 1 ? training[i] : undefined));
  const heads = mpfr.learnJoint!(model, chips, 1);
  const scorer = mpfr.scorer({ ...model, joint: heads && stored('mpfr', heads) });
  try {
    return work(scorer);
  } finally {
    scorer.dispose();
  }
}

const learnAll = (settings?: Settings) => training.map((chips) => mpfr.learn({ ...inputOf(settings), chips }));
const share = (predictions: Prediction[], holds: (one: Prediction) => boolean) =>
  mean(predictions, (one) => +holds(one))!;

describe('training', () => {
  test('lowers the loss', () => {
    const { points, steps } = extractor.curves;
    expect(points.map(({ step }) => step)).toEqual(range(1, steps + 1));
    expect(points.at(-1)!.loss).toBeLessThan(points[0].loss / 2);
    expect(points.at(-1)!.accuracy).toBeGreaterThan(0.9);
  });

  test('repeats under a seed, goes on exactly from a checkpoint, and leaks no tensor even if it is stopped', async () => {
    const before = tf.memory().numTensors;
    let checkpoint: unknown;
    const pause = (progress?: { curves: Extractor['curves']; checkpoint(): unknown }) => {
      if (progress?.curves.points.length !== 2) return Promise.resolve();
      checkpoint = decode(Buffer.from(encode(progress.checkpoint())));
      return Promise.reject(new Error('stopped'));
    };
    // Three steps make an epoch, so it stops within one.
    const classes = [0, 1].map((target) => generatedChips(target, 33));
    await expect(train({ epochs: 1 }, { classes, pause })).rejects.toThrow('stopped');
    const resumed = await train({ epochs: 1 }, { classes, checkpoint });
    expect(encode(resumed).equals(encode(await train({ epochs: 1 }, { classes })))).toBe(true);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('follows the seed and each setting of the network', async () => {
    const classes = training.slice(0, 2).map((chips) => chips.slice(0, 2));
    const variants: [Settings, number?][] = [
      [{}],
      [{}, 2],
      [{ scattering: 'on' }],
      [{ stem: 'multi-scale' }],
      [{ stem: 'plain' }],
      [{ loss: 'contrastive' }],
      [{ loss: 'margin' }],
      [{ loss: 'cross-entropy' }],
    ];
    const losses = new Set();
    for (const [settings, seed = 1] of variants) {
      const { loss } = (await train({ ...settings, epochs: 2 }, { classes, seed })).curves.points[1];
      expect(loss).toBeGreaterThanOrEqual(0);
      losses.add(loss);
    }
    expect(losses.size).toBe(variants.length);
  });

  test('copes with one class of one blank chip', async () => {
    const blank: Chip = { width: 9, height: 9, values: new Float32Array(81).fill(NaN), geometry: {} };
    const input = { ...inputOf(), extractor: await train({ epochs: 2 }, { classes: [[blank]] }) };
    const scorer = mpfr.scorer(
      loadedModel('mpfr', [mpfr.learn({ ...input, chips: [blank] })], input.settings, input.shared),
    );
    for (const { known } of scorer.predict([blank, testing[0][0]])) expect(Number.isFinite(known)).toBe(true);
    scorer.dispose();
  });
});

describe.each<Settings>([{}, { classifier: 'replay', prototypes: 10 }])('with %o', (settings) => {
  test('a class that the network never saw is learned beside the others, and no tensor is left', () => {
    const before = tf.memory().numTensors;
    withScorer(
      learnAll(settings),
      (scorer) => {
        for (const target of range(3)) {
          const predictions = scorer.predict(testing[target]);
          expect(share(predictions, ({ best, known }) => best === target && known >= 0)).toBeGreaterThan(0.8);
          expect(sum(predictions[0].probabilities)).toBeCloseTo(1, 5);
        }
        scorer.explain(testing[0][0], 1);
        scorer.embed!(testing[0]);
      },
      settings,
    );
    expect(tf.memory().numTensors).toBe(before);
  });

  test('a class grows without its earlier chips', () => {
    const [earlier, ...others] = learnAll(settings);
    // Another target under the same name shows that both are in the part.
    const grown = mpfr.learn({ ...inputOf(settings), earlier, chips: generatedChips(3, 16) });
    expect(grown.chipCount).toBe(32);
    const predictions = withScorer(
      [grown, ...others],
      (scorer) => scorer.predict([...testing[0], ...testing[3]]),
      settings,
    );
    expect(share(predictions, ({ best }) => best === 0)).toBeGreaterThan(0.9);
  });
});

describe('compact', () => {
  let parts: MpfrClass[];
  beforeAll(() => void (parts = learnAll()));

  test.each([1, 3])('with %i classes calls a stranger and bare ground unknown', (count) => {
    for (const chips of [testing[3], generatedChips(null, 12)]) {
      const predictions = withScorer(parts.slice(0, count), (scorer) => scorer.predict(chips));
      expect(share(predictions, ({ known }) => known < 0)).toBeGreaterThan(0.8);
    }
  });

  test('finds a target that is off centre', () => {
    const random = randomLcg(1);
    const chips = generatedChips(2, 12, { seed: 3, side: 128 }).map((chip) => offCentre(chip, 96, 12, random));
    const predictions = withScorer(parts, (scorer) => scorer.predict(chips));
    expect(share(predictions, ({ best }) => best === 2)).toBeGreaterThan(0.9);
  });

  test('asks less of a chip from another depression', () => {
    const at = (depressionDeg: number) => (chip: Chip) => ({
      ...chip,
      geometry: { depressionDeg, plane: 'ground' as const },
    });
    const learned = training.map((chips) => mpfr.learn({ ...inputOf(), chips: chips.map(at(17)) }));
    const [near, far] = withScorer(learned, (scorer) => scorer.predict([17, 30].map((deg) => at(deg)(testing[0][0]))));
    expect(far.known).toBeGreaterThan(near.known);
  });

  test('answers for a chip alone as it does in a batch', () => {
    const chips = generatedChips(1, 5, { seed: 4 });
    const [together, [alone]] = withScorer(parts, (scorer) => [
      scorer.predict(chips),
      scorer.predict([{ ...chips[3] }]),
    ]);
    expect(alone.known).toBeCloseTo(together[3].known, 3);
  });

  test.each(['middle', 'last'])(
    'explains more of a chip by its own class than by another, from %s features',
    (features) => {
      const settings = { features };
      const fits = withScorer(
        learnAll(settings),
        (scorer) => [0, 1].map((index) => scorer.explain(testing[0][0], index)),
        settings,
      );
      const [own, other] = fits.map(({ window, reconstruction }) =>
        sum(window.values, (value, i) => (value - reconstruction.values[i]) ** 2),
      );
      expect(own).toBeLessThan(other);
    },
  );

  test('keeps more prototypes of a larger class', () => {
    const counts = [1, 16].map((count) => mpfr.learn({ ...inputOf(), chips: training[0].slice(0, count) }).counts);
    expect(counts[0].length).toBeLessThan(counts[1].length);
  });
});
