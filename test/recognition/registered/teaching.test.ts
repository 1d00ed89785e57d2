// Small classes, negative examples, classes whose members all differ, and classes of several geometries.
import { mean, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { rescaled } from '../../../src-main/evaluation/experiments/alterations.ts';
import { registered } from '../../../src-main/recognition/registered/index.ts';
import { generatedChips } from '../../support/generated-chips.ts';
import { loadedModel, stored } from '../../support/models.ts';
import { accuracy, chipOf, knownShare, learn, pixelOf, predict, settings } from './support.ts';

const unseen = (target, count = 10, options = {}) => generatedChips(target, count, { seed: 2, ...options });
const [first, second] = [0, 1].map((target) => learn(generatedChips(target, 40)));
const namesOf = (predictions) => predictions.map(({ best, known }) => (known < 0 ? null : best));

function predictWith({ negatives, background }, chips) {
  const model = loadedModel('registered', [first, second], settings);
  const learned = (some) => some && stored('registered', learn(some, { isNegative: true }));
  model.classes[0].negatives = learned(negatives);
  const scorer = registered.scorer({ ...model, background: learned(background) });
  const predictions = scorer.predict(chips);
  scorer.dispose();
  return predictions;
}

test('a small class is provisional, copies do not establish it, and it takes nothing from the others', () => {
  const [chip] = generatedChips(2, 1);
  const small = learn(generatedChips(2, 3));
  const isProvisional = (data) => registered.isProvisional(stored('registered', data));
  expect([first, small, learn(range(40).map(() => ({ ...chip })))].map(isProvisional)).toEqual([false, true, true]);
  const chips = [...unseen(0), ...unseen(1)];
  expect(namesOf(predict([first, second, small], chips))).toEqual(namesOf(predict([first, second], chips)));

  // As another target's spots grow in, the chip goes from named, through offered, to plain unknown.
  const [[own], [other]] = [unseen(2, 1), unseen(5, 1)];
  const blends = range(0, 1.01, 0.05).map((share) =>
    chipOf(64, 64, (x, y) => (1 - share) * pixelOf(own, x, y) + share * pixelOf(other, x, y)),
  );
  const answers = predict([first, second, small], blends).map(({ known, possibly }) =>
    known >= 0 ? 'named' : possibly ? 'possibly' : 'unknown',
  );
  expect([...new Set(answers)]).toEqual(['named', 'possibly', 'unknown']);
});

test('confidence allows for none of the classes', () => {
  for (const { best, probabilities } of predict([first, second], unseen(4)))
    expect(probabilities[best]).toBeLessThan(0.5);
});

describe('negative examples', () => {
  // The first class's target with one more bright spot.
  const decoys = (seed) =>
    generatedChips(0, 12, { seed, aspectDeg: 4 }).map((chip) =>
      chipOf(64, 64, (x, y) => pixelOf(chip, x, y) + 150 * Math.exp(-((x - 32) ** 2 + (y - 35) ** 2) / 5)),
    );

  test.each(['negatives', 'background'])('as %s rule out what is like them, and are never an answer', (kind) => {
    expect(knownShare(predictWith({}, decoys(4)))).toBeGreaterThan(0.8);
    const predictions = predictWith({ [kind]: decoys(3) }, [...decoys(4), ...unseen(0), ...unseen(1)]);
    expect(knownShare(predictions.slice(0, 12))).toBe(0);
    expect(knownShare(predictions.slice(12))).toBeGreaterThanOrEqual(0.9);
    expect(predictions.every(({ best, probabilities }) => best < 2 && probabilities.length === 2)).toBe(true);
  });

  test('of one class leave the others alone', () => {
    expect(namesOf(predictWith({ negatives: unseen(1) }, unseen(1)))).toEqual(range(10).fill(1));
  });
});

describe('classes whose members all differ', () => {
  const random = randomLcg(1);
  /** Speckle over stripes at any angle, or over none. */
  const textures = (period, count, box?) =>
    range(count).map(() => {
      const [angle, phase] = [Math.PI * random(), 7 * random()];
      const stripes = (x, y) => Math.sin(((x * Math.cos(angle) + y * Math.sin(angle)) * 2 * Math.PI) / period + phase);
      return {
        ...chipOf(64, 64, (x, y) => (1 + 0.4 * stripes(x, y)) * Math.sqrt(-Math.log(1 - random()))),
        box: box?.(),
      };
    });

  test('are told apart by texture, and accept no vehicle', () => {
    const classes = [4, 7].map((period) => learn(textures(period, 32)));
    const predictions = predict(classes, [...textures(4, 10), ...textures(7, 10)]);
    expect(mean(namesOf(predictions), (name, i) => Number(name === Math.floor(i / 10)))).toBeGreaterThanOrEqual(0.9);
    expect(knownShare(predict(classes, unseen(0)))).toBe(0);
  });

  test('are told apart by their boxes where nothing else differs', () => {
    const boxed = (length, count) => textures(Infinity, count, () => ({ width: length + 4 * random(), height: 20 }));
    const classes = [30, 50].map((length) => learn(boxed(length, 32)));
    expect(accuracy(classes, [boxed(30, 10), boxed(50, 10)])).toBeGreaterThanOrEqual(0.9);
  });
});

test.each([undefined, { width: 30, height: 36 }])('a target beside another is named, with the box %o', (box) => {
  const [own, others] = [0, 1].map((target) => unseen(target, 10, { side: 128, aspectDeg: 10 }));
  const parked = own.map((chip, i) => ({
    ...chipOf(128, 128, (x, y) => (x < 84 ? pixelOf(chip, x, y) : pixelOf(others[i], x - 38, y))),
    box,
  }));
  expect(namesOf(predict([first, second], parked))).toEqual(range(10).fill(0));
});

test.each([undefined, { width: 30, height: 36 }])(
  'a far brighter neighbour is not named in its place, with the box %o',
  (box) => {
    const [own, others] = [0, 1].map((target) => unseen(target, 10, { side: 128, aspectDeg: 10 }));
    const parked = own.map((chip, i) => ({
      ...chipOf(128, 128, (x, y) => (x < 84 ? pixelOf(chip, x, y) : 3 * pixelOf(others[i], x - 36, y))),
      box,
    }));
    expect(predict([first, second], parked).map(({ best }) => best)).toEqual(range(10).fill(0));
  },
);

test('a varied class knows its own members again where they were learned beside something brighter', () => {
  const membersOf = (owner, seed) =>
    range(8).map((member) => {
      const [own, other] = [10, 30].map(
        (start) => generatedChips(start + 8 * owner + member, 1, { seed, side: 128, aspectDeg: 0 })[0],
      );
      return chipOf(128, 128, (x, y) => (x < 84 ? pixelOf(own, x, y) : 3 * pixelOf(other, x - 36, y)));
    });
  const classes = [0, 1].map((owner) => learn(membersOf(owner, 1)));
  expect(accuracy(classes, [membersOf(0, 2), membersOf(1, 2)])).toBe(1);
});

test('a class keeps an appearance for each sensor, and is named in both', () => {
  const at = (metres) => (chip) => ({ ...rescaled(chip, metres), geometry: { spacingM: { x: metres, y: metres } } });
  const classes = [0, 1].map((target) => learn(generatedChips(target, 24).map((chip, i) => at(1 + (i % 2))(chip))));
  expect(registered.framesOf(classes[0]).map(({ rangeSpacingM }) => rangeSpacingM)).toEqual([1, 2]);
  for (const metres of [1, 2])
    expect(
      accuracy(
        classes,
        [0, 1].map((target) => unseen(target).map(at(metres))),
      ),
    ).toBe(1);
});

test('a class of revision 1 is named beside new ones, and grows', () => {
  const [{ frame, whole }] = first.appearances;
  const released = { frame, ...whole };
  expect(namesOf(predict([released, second], [...unseen(0, 4), ...unseen(1, 4)]))).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  const grown = learn(generatedChips(3, 20), { earlier: released });
  expect(knownShare(predict([grown, second], [...unseen(0), ...unseen(3)]))).toBeGreaterThanOrEqual(0.9);
});
