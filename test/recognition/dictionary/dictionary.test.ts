import { decode, encode } from 'cbor-x';
import { mean, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../../src-main/errors.ts';
import { dictionary } from '../../../src-main/recognition/dictionary/index.ts';
import { DictionaryScorer } from '../../../src-main/recognition/dictionary/scorer.ts';
import { DictionarySettings } from '../../../src-main/recognition/dictionary/settings.ts';
import { windowsOf } from '../../../src-main/recognition/dictionary/window.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';
import { generatedChips } from '../../support/generated-chips.ts';
import { loadedModel } from '../../support/models.ts';

const settings = DictionarySettings.parse({ rounds: 10 });
const learn = (chips, more = {}) => dictionary.learn({ chips, settings, seed: 1, ...more });
const unseen = (target, count = 40, options = {}) => generatedChips(target, count, { seed: 2, ...options });
const blank = (value) => ({ width: 64, height: 64, values: new Float32Array(4096).fill(value), geometry: {} });
const knownShare = (predictions) => mean(predictions, ({ known }) => Number(known >= 0));

function predict(parts, chips, chosen = settings) {
  const scorer = dictionary.scorer(loadedModel('dictionary', parts, chosen));
  const predictions = scorer.predict(chips);
  scorer.dispose();
  return predictions;
}

/** The mean squared residual of chips under one class. */
function errorOf(part, chips, chosen = settings) {
  const scorer = dictionary.scorer(loadedModel('dictionary', [part], chosen));
  const fits = chips.map((chip) => scorer.explain(chip, 0));
  scorer.dispose();
  return mean(fits, ({ window, reconstruction }) => sum(window.values, (v, i) => (v - reconstruction.values[i]) ** 2));
}

const parts = [60, 25, 100].map((count, target) => learn(generatedChips(target, count)));

describe('scoring', () => {
  test('equations 10 to 12 agree with a computation by hand', () => {
    const pixels = (...leading) => Float32Array.from(range(64), (i) => leading[i] ?? 0);
    const partOf = (atoms, meanCode) => ({
      ...parts[0],
      atoms: Float32Array.from(atoms.flatMap((atom) => [...pixels(...atom)])),
      codes: { ...parts[0].codes, mean: Float32Array.from(meanCode) },
    });
    const chosen = { ...settings, window: 8, gamma: 1, squareRoot: false };
    const scorer = new DictionaryScorer([partOf([[1], [0.6, 0.8]], [0.1, 0.66]), partOf([[0, 0, 1]], [1])], chosen);
    const chip = { width: 8, height: 8, values: pixels(0, 3, 4), geometry: {} };

    // y = (0, 0.6, 0.8). First class: [[2, 0.6], [0.6, 2]] x = (0, 0.48) + (0.1, 0.66), so x = (−0.484, 2.22) / 3.64.
    const [a, b] = [-0.484 / 3.64, 2.22 / 3.64];
    const first =
      (a + 0.6 * b) ** 2 + (0.6 - 0.8 * b) ** 2 + 0.64 + ((a - 0.1) ** 2 + (b - 0.66) ** 2) / Math.hypot(a, b);
    // Second class: 2x = 0.8 + 1.
    const second = 0.36 + (0.8 - 0.9) ** 2 + (0.9 - 1) ** 2 / 0.9;
    expect(scorer.measures(pixels(0, 0.6, 0.8))).toEqual([[expect.closeTo(first, 5), expect.closeTo(second, 5)]]);
    expect(scorer.predict([chip])[0].best).toBe(1);
    expect(scorer.explain(chip, 0).reconstruction.values[1]).toBeCloseTo(0.8 * b, 5);
    expect(scorer.explain(chip, 1).reconstruction.values[2]).toBeCloseTo(0.9, 5);
  });

  test('learned targets are named, surely, and kept', () => {
    for (const target of range(3)) {
      const predictions = predict(parts, unseen(target));
      expect(predictions.map(({ best }) => best)).toEqual(range(40).fill(target));
      expect(mean(predictions, ({ probabilities }) => probabilities[target])).toBeGreaterThan(0.95);
      expect(sum(predictions[0].probabilities)).toBeCloseTo(1, 5);
      expect(knownShare(predictions)).toBeGreaterThanOrEqual(0.9);
    }
  });

  test.each([1, 3])('with %i classes, other targets, bare ground and blank chips are unknown', (count) => {
    const strangers = [...unseen(4, 10), ...unseen(null, 10), blank(0), blank(9), blank(NaN), blank(Infinity)];
    for (const { known, probabilities } of predict(parts.slice(0, count), strangers)) {
      expect(known).toBeLessThan(0);
      expect([known, ...probabilities].every(Number.isFinite)).toBe(true);
    }
  });

  test('a chip is brought to the spacing of each class', () => {
    const spaced = (chips, x, y = x) => chips.map((chip) => ({ ...chip, geometry: { spacingM: { x, y } } }));
    const doubled = ({ values }) => ({
      width: 128,
      height: 64,
      values: new Uint8Array(8192).map((_, i) => values[i >> 1]),
    });
    const model = [learn(spaced(generatedChips(0, 30), 0.3)), learn(spaced(generatedChips(1, 30), 0.2))];
    const predictions = predict(model, spaced(unseen(1, 10).map(doubled), 0.1, 0.2));
    expect(predictions.map(({ best, known }) => [best, known > 0])).toEqual(range(10).map(() => [1, true]));
    expect(knownShare(predict(model, spaced(unseen(1, 10).map(doubled), 0.2)))).toBe(0);
  });

  test('an answer depends neither on the order of the classes nor on the other chips', () => {
    const chips = [...unseen(0, 280), ...unseen(5, 1)];
    const [alone] = predict(parts.toReversed(), chips.slice(-1));
    const among = predict(parts, chips).at(-1);
    expect(alone.best).toBe(2 - among.best);
    expect(alone.known).toBeCloseTo(among.known, 4);
    expect(predict(parts, [])).toEqual([]);
  });
});

describe('learning', () => {
  test('is repeatable bit for bit under its seed, and its part survives storage', () => {
    const again = learn(generatedChips(0, 60));
    expect(encode(again).equals(encode(parts[0]))).toBe(true);
    expect(learn(generatedChips(0, 60), { seed: 2 }).atoms[0]).not.toBe(again.atoms[0]);
    expect(predict([decode(encode(again))], unseen(0, 3))).toEqual(predict([again], unseen(0, 3)));
  });

  test('in the span of the chips, reaches the objective of pixel space', () => {
    // With no penalty on the codes, the objective is the chips' squared distance from the span of the atoms.
    const free = { ...settings, atoms: 3, lambda1: 0, lambda2: 0, gamma: 1e-4, rounds: 200 };
    const chips = generatedChips(0, 30);
    const part = learn(chips, { settings: free });
    expect(part.lossCurve.at(-1) / 30).toBeCloseTo(errorOf(part, chips, free), 4);
    for (const at of range(0, 3 * 4096, 4096))
      expect(Math.hypot(...part.atoms.subarray(at, at + 4096))).toBeCloseTo(1, 4);
  });

  test.each([1, 2, 1100])('takes a class of %i chips', (count) => {
    const part = learn(generatedChips(3, count, { aspectDeg: 5 }));
    expect(part.codes.mean).toHaveLength(Math.min(count, 40));
    const rival = learn(generatedChips(0, Math.min(count, 40), { aspectDeg: 5 }));
    const predictions = predict([rival, part], unseen(3, 10, { aspectDeg: 5 }));
    expect(predictions.map(({ best }) => best)).toEqual(range(10).fill(1));
  });

  test('takes copies of one chip, passes over blank chips, and refuses a class of nothing else', () => {
    const [chip] = generatedChips(3, 1);
    const [answer] = predict([parts[0], learn(range(50).map(() => chip))], [chip]);
    expect(answer.best).toBe(1);
    expect(answer.probabilities[1]).toBeCloseTo(1);
    expect(learn([blank(0), ...generatedChips(1, 25), blank(NaN)]).lossCurve).toEqual(parts[1].lossCurve);
    expect(() => learn([blank(0), blank(7)])).toThrow(UserError);
  });

  test('grows a class whose old chips are gone, without forgetting them', () => {
    const turned = (chips) => chips.map((chip) => ({ ...chip, geometry: { rangeDirection: 'left' } }));
    const [oldChips, newChips] = [generatedChips(0, 60), turned(generatedChips(0, 60, { seed: 3 }))];
    const grown = learn(newChips, { earlier: parts[0] });
    const joint = learn([...oldChips, ...newChips]);
    expect(grown.codes.count).toBe(120);
    for (const chips of [unseen(0, 10), turned(unseen(0, 10))]) {
      expect(errorOf(grown, chips)).toBeLessThan(1.25 * errorOf(joint, chips));
      expect(knownShare(predict([grown], chips))).toBeGreaterThanOrEqual(0.9);
    }
    expect(errorOf(learn(newChips), unseen(0, 10))).toBeGreaterThan(2 * errorOf(grown, unseen(0, 10)));
  });

  test('a small class gains atoms as chips arrive, one at a time too', () => {
    const chips = generatedChips(0, 12);
    const first = learn(chips.slice(0, 2));
    const grown = chips.slice(2).reduce((earlier, chip) => learn([chip], { earlier }), first);
    expect(grown.codes.mean).toHaveLength(12);
    expect(knownShare(predict([grown], unseen(0)))).toBeGreaterThanOrEqual(0.9);
    expect(errorOf(grown, unseen(0, 10))).toBeLessThan(1.1 * errorOf(learn(chips), unseen(0, 10)));
  });

  test('reports progress, and leaves no tensor behind', () => {
    const before = tf.memory().numTensors;
    const fractions = [];
    const part = learn(unseen(0, 5), { earlier: parts[0], onProgress: (fraction) => fractions.push(fraction) });
    predict([part], unseen(0, 2));
    errorOf(part, unseen(0, 1));
    expect(tf.memory().numTensors).toBe(before);
    expect(fractions).toEqual(range(1, 11).map((round) => round / 10));
  });
});

describe('the window', () => {
  const chipOf = (rows, geometry = {}) => ({
    width: rows[0].length,
    height: rows.length,
    values: Float32Array.from(rows.flat()),
    geometry,
  });
  const expectWindow = (chip, side, expected, { squareRoot = false, warp = { crossRange: 1, range: 1 } } = {}) => {
    const length = Math.hypot(...expected);
    const { values } = windowsOf([{ chip, warp }], { window: side, squareRoot });
    expect([...values]).toEqual(expected.map((value) => expect.closeTo(value / length, 5)));
  };

  // prettier-ignore
  test.each([
    ['up', [[9, 1, 2, 9], [9, 3, 4, 9]]],
    ['down', [[9, 4, 3, 9], [9, 2, 1, 9]]],
    ['right', [[9, 9], [3, 1], [4, 2], [9, 9]]],
    ['left', [[9, 9], [2, 4], [1, 3], [9, 9]]],
  ])('is the centre, turned so that range grows upwards, from %s', (rangeDirection, rows) => {
    expectWindow(chipOf(rows, { rangeDirection }), 2, [1, 2, 3, 4]);
  });

  test('is the same for amplitude, power, decibels and complex values', () => {
    const amplitudes = [1, 4, 9, 16];
    const stored = (convert, scale) =>
      chipOf([amplitudes.slice(0, 2).map(convert), amplitudes.slice(2).map(convert)], { scale });
    const complex = { ...stored((a) => -0.6 * a), imaginary: stored((a) => 0.8 * a).values };
    const chips = [
      stored((a) => 1e-9 * a),
      stored((a) => a * a, 'power'),
      stored((a) => 20 * Math.log10(a), 'db'),
      complex,
    ];
    for (const chip of chips) expectWindow(chip, 2, [1, 2, 3, 4], { squareRoot: true });
  });

  test('is resampled about its centre, each axis by its own ratio', () => {
    const ramp = chipOf(range(8).map((y) => range(8).map((x) => 10 * y + x)));
    expectWindow(ramp, 2, [23.25, 23.75, 53.25, 53.75], { warp: { crossRange: 0.5, range: 3 } });
  });

  test('holds its mean where there is no data, and past the edges of a small chip', () => {
    expectWindow(chipOf([[1, NaN, 5]]), 3, [3, 3, 3, 1, 3, 5, 3, 3, 3]);
  });
});
