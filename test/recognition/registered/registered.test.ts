import { decode, encode } from 'cbor-x';
import { maxIndex, mean, range, sum } from 'd3-array';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src-main/errors.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';
import { generatedChips } from '../../support/generated-chips.ts';
import { accuracy, chipOf, enlarged, knownShare, learn, pixelOf, predict, scorerOf } from './support.ts';

const unseen = (target, count = 20, options = {}) => generatedChips(target, count, { seed: 2, ...options });
const blank = (value) => chipOf(64, 64, () => value);
const mapped = (chip, change, geometry = {}) => ({ ...chip, values: Float32Array.from(chip.values, change), geometry });

const zoomsOf = ({ appearances }) => appearances.map(({ frame }) => frame.zoom);
const chipCountsOf = ({ appearances }) => appearances[0].whole.chipCounts;

const parts = [60, 5, 150].map((count, target) => learn(generatedChips(target, count)));

describe('answers', () => {
  test('classes of 5 and of 150 chips are named, surely, and kept', () => {
    for (const target of range(3)) {
      const predictions = predict(parts, unseen(target));
      expect(predictions.map(({ best }) => best)).toEqual(range(20).fill(target));
      expect(mean(predictions, ({ probabilities }) => probabilities[target])).toBeGreaterThan(0.95);
      expect(knownShare(predictions)).toBeGreaterThanOrEqual(0.9);
    }
  });

  test.each([1, 2, 3])('with %i classes, other targets, bare ground and blank chips are unknown', (count) => {
    const some = parts.slice(0, count);
    expect(knownShare(predict(some, unseen(0)))).toBeGreaterThanOrEqual(0.9);
    expect(knownShare(predict(some, [...unseen(3, 10), ...unseen(4, 10), ...unseen(5, 10)]))).toBeLessThanOrEqual(0.1);
    expect(knownShare(predict(some, [...unseen(null), ...[0, 9, NaN, Infinity].map(blank)]))).toBe(0);
  });

  test('twin classes share the confidence, and their chips stay known', () => {
    const twins = [1, 3].map((seed) => learn(generatedChips(0, 40, { seed })));
    const predictions = predict(twins, unseen(0));
    expect(knownShare(predictions)).toBeGreaterThanOrEqual(0.9);
    expect(mean(predictions, ({ best, probabilities }) => probabilities[best])).toBeLessThan(0.85);
  });

  test('one chip is enough to learn a class', () => {
    const single = learn(generatedChips(3, 1));
    expect(accuracy([single, ...parts], [unseen(3), unseen(0), unseen(1), unseen(2)])).toBeGreaterThanOrEqual(0.95);
  });

  test('the shortlist finds the right one of 30 classes', () => {
    const many = range(30).map((target) => learn(generatedChips(target, 8)));
    const chips = range(30).map((target) => unseen(target, 3));
    expect(accuracy(many, chips)).toBeGreaterThanOrEqual(0.97);
  });

  test('neither the order of the classes nor the other chips of a call matter', () => {
    const chips = range(5).flatMap((target) => unseen(target, 8));
    const backwards = predict(parts.toReversed(), chips);
    predict(parts, chips).forEach(({ best, known, probabilities }, i) => {
      expect(backwards[i].best).toBe(2 - best);
      expect(backwards[i].known).toBeCloseTo(known, 4);
      expect(backwards[i].probabilities[2 - best]).toBeCloseTo(probabilities[best], 4);
      if (i % 8 === 0) expect(predict(parts, [chips[i]])[0].known).toBeCloseTo(known, 3);
    });
  });

  test('any chip gets a finite answer, and noise is never known', async () => {
    const value = fc.oneof(fc.float(), fc.constantFrom(0, NaN, Infinity, -Infinity));
    const side = fc.oneof(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 9, max: 200 }), fc.constant(1024));
    const spacing = fc.double({ min: 0.01, max: 100, noNaN: true });
    const geometry = fc.record(
      {
        spacingM: fc.record({ x: spacing, y: spacing }),
        depressionDeg: fc.integer({ min: 1, max: 89 }),
        rangeDirection: fc.constantFrom('up', 'down', 'left', 'right'),
        plane: fc.constantFrom('slant', 'ground'),
        scale: fc.constantFrom('amplitude', 'power', 'db'),
      },
      { requiredKeys: [] },
    );
    const stated = { depressionDeg: 17, rangeSpacingM: 0.2, crossRangeSpacingM: 0.2 };
    const scorer = scorerOf(
      parts.map(({ appearances: [one] }) => ({ appearances: [{ ...one, frame: { ...one.frame, ...stated } }] })),
    );
    const property = fc.property(side, side, fc.array(value, { minLength: 1 }), geometry, (w, h, values, given) => {
      const chip = chipOf(w, h, (x, y) => values[(x * x + 7 * y * y + x * y) % values.length], given);
      const [{ best, known, probabilities }] = scorer.predict([chip]);
      expect(Number.isFinite(known) && known < 0).toBe(true);
      expect(sum(probabilities)).toBeLessThanOrEqual(0.5);
      expect(probabilities[best]).toBe(probabilities[maxIndex(probabilities)]);
      expect(scorer.explain(chip, best).reconstruction.values.every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
    scorer.dispose();
  });

  test('the right class leaves a far smaller residual than another', () => {
    const scorer = scorerOf(parts);
    const [right, wrong] = [0, 2].map((index) => {
      const { window, reconstruction } = scorer.explain(unseen(0)[0], index);
      expect(reconstruction.values).toHaveLength(window.width * window.height);
      return sum(window.values, (v, i) => (v - reconstruction.values[i]) ** 2) / sum(window.values, (v) => v ** 2);
    });
    scorer.dispose();
    expect(right).toBeLessThan(0.15);
    expect(wrong).toBeGreaterThan(2 * right);
  });
});

describe('a chip in another form', () => {
  const [chip] = unseen(0);
  const [{ known }] = predict(parts, [chip]);
  const last = chip.width - 1;
  const facing = (rangeDirection, source) =>
    chipOf(64, 64, (x, y) => pixelOf(chip, ...source(x, y)), { rangeDirection });

  test.each([
    ['a thousand times as bright', mapped(chip, (value) => 1000 * value)],
    ['as power', mapped(chip, (value) => value ** 2, { scale: 'power' })],
    ['in decibels, unsaid', mapped(chip, (value) => 20 * Math.log10(value / 255))],
    [
      'complex',
      {
        ...mapped(chip, (value, i) => value * Math.cos(i)),
        imaginary: Float32Array.from(chip.values, (value, i) => value * Math.sin(i)),
      },
    ],
    ['padded with nodata', chipOf(128, 96, (x, y) => (x < 64 && y < 64 ? pixelOf(chip, x, y) : NaN))],
    ['lit from the top', facing('down', (x, y) => [last - x, last - y])],
    ['lit from the left', facing('right', (x, y) => [y, last - x])],
    ['lit from the right', facing('left', (x, y) => [last - y, x])],
  ])('%s, gets the same answer', (_, other) => {
    expect(predict(parts, [other])[0]).toMatchObject({ best: 0, known: expect.closeTo(known, 0.7) });
  });

  test('12 pixels off centre, is still known', () => {
    const wide = learn(generatedChips(0, 40, { side: 96 }));
    const cut = unseen(0, 20, { side: 120 }).map((whole, i) =>
      chipOf(96, 96, (x, y) => pixelOf(whole, x + 24 * (i % 2), y + 12 * (i % 3))),
    );
    expect(knownShare(predict([wide], cut))).toBeGreaterThanOrEqual(0.9);
  });

  test('at another spacing, is known only if it says so', () => {
    const spaced = (x, y) => ({ spacingM: { x, y } });
    const part = learn(generatedChips(0, 40).map((one) => ({ ...one, geometry: spaced(0.3, 0.3) })));
    const finer = (geometry) => unseen(0).map((one) => enlarged(one, 2, 3, geometry));
    expect(knownShare(predict([part], finer(spaced(0.15, 0.1))))).toBeGreaterThanOrEqual(0.9);
    expect(knownShare(predict([part], finer({})))).toBe(0);
  });

  test('beside far brighter ground, is still known', () => {
    const wide = learn(generatedChips(0, 40, { side: 128 }));
    const bright = unseen(0, 20, { side: 128 }).map((one) => mapped(one, (v, i) => (i % 128 >= 96 ? 8 * v : v)));
    expect(knownShare(predict([wide], bright))).toBeGreaterThanOrEqual(0.8);
  });
});

describe('learning', () => {
  test('large targets are zoomed out, and are told apart beside small ones', () => {
    const large = (chips) => chips.map((chip) => enlarged(chip, 4));
    const ships = [3, 4].map((target) => learn(large(generatedChips(target, 12, { side: 96 }))));
    expect(parts.map(zoomsOf)).toEqual([[1], [1], [1]]);
    for (const ship of ships) expect(zoomsOf(ship)[0]).toBeGreaterThanOrEqual(2);
    const chips = [...range(3).map((t) => unseen(t, 8)), ...[3, 4].map((t) => large(unseen(t, 8, { side: 96 })))];
    expect(accuracy([...parts, ...ships], chips)).toBe(1);
  });

  test('a class that grows without its old chips gains the new views and keeps the old', () => {
    const sideways = (chips) => chips.map((chip) => chipOf(64, 64, (x, y) => pixelOf(chip, y, x)));
    const earlier = parts[2];
    const before = structuredClone(earlier);
    const grown = learn(sideways(generatedChips(2, 200, { seed: 3 })), { earlier });
    expect(knownShare(predict([earlier], sideways(unseen(2))))).toBe(0);
    expect(knownShare(predict([grown], [...unseen(2), ...sideways(unseen(2))]))).toBeGreaterThanOrEqual(0.95);
    expect(sum(chipCountsOf(grown))).toBe(350);
    expect(earlier).toEqual(before);
  });

  test('a class keeps no more prototypes than the setting, however many chips it has', () => {
    const progress = [];
    const part = learn(generatedChips(0, 340), { settings: { prototypes: 8 }, onProgress: (f) => progress.push(f) });
    expect(chipCountsOf(part)).toHaveLength(8);
    expect(sum(chipCountsOf(part))).toBe(340);
    expect(progress.at(-1)).toBe(1);
    expect(knownShare(predict([part], unseen(0)))).toBeGreaterThanOrEqual(0.9);
  });

  test('blank chips are passed over, and a class of nothing else is refused', () => {
    expect(sum(chipCountsOf(learn([blank(0), ...generatedChips(0, 6), blank(NaN)])))).toBe(6);
    expect(learn([blank(3)], { earlier: parts[0] })).toEqual(parts[0]);
    expect(() => learn([blank(0), blank(NaN)])).toThrow(UserError);
  });

  test('a class of tiny chips does not make blank ones known', () => {
    const tiny = learn(range(3).map((k) => chipOf(2, 3, (x, y) => (x + k * y) % 4)));
    expect(Object.values(tiny.appearances[0].whole.expected).every(Number.isFinite)).toBe(true);
    expect(knownShare(predict([tiny, parts[2]], [blank(0), blank(NaN)]))).toBe(0);
  });

  test('it does not depend on the seed, survives storage, and leaves no tensor behind', () => {
    const tensors = tf.memory().numTensors;
    const stored = decode(encode(learn(generatedChips(0, 60), { seed: 2 })));
    expect(predict([stored], unseen(0))).toEqual(predict([parts[0]], unseen(0)));
    expect(tf.memory().numTensors).toBe(tensors);
  });
});
