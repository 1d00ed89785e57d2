import { greatest, least, range, sum } from 'd3-array';
import { Matrix, solve } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { frameOf, warpOf } from '../../../src-main/preprocess/frame.ts';
import { Atoms } from '../../../src-main/recognition/registered/atoms.ts';
import { emptyField, fieldsOf, placeOf } from '../../../src-main/recognition/registered/field.ts';
import { turned } from '../../../src-main/recognition/registered/turn.ts';
import { extentOf, Window } from '../../../src-main/recognition/registered/window.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';
import { generatedChips } from '../../support/generated-chips.ts';
import { chipOf, learn, pixelOf } from './support.ts';

const frame = frameOf([{ depressionDeg: 17 }]);
const window = new Window({ across: 40, above: 40, below: 40 });

function fieldOf(valueAt) {
  const field = emptyField();
  for (const y of range(-48, 48)) for (const x of range(-48, 48)) field[placeOf(x, y)] = valueAt(x, y);
  return field;
}

/** A bar of 32 by 8 pixels, `degrees` from level, and the shadow that it casts 20 pixels up the image. */
function barAt(degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const isBar = (x, y) => Math.abs(cos * x - sin * y) < 16 && Math.abs(sin * x + cos * y) < 4;
  return fieldOf((x, y) => (isBar(x, y) ? 2 : -range(20).some((length) => isBar(x, y + length))));
}

describe('warps', () => {
  test('slant range shrinks with the cosine of the depression, and ground range does not', () => {
    // cos 30° / cos 17° = 0.906, and cos 17° = 0.956.
    expect(warpOf({ depressionDeg: 30 }, frame)).toMatchObject({ crossRange: 1, range: expect.closeTo(0.906, 1.7) });
    expect(warpOf({ depressionDeg: 30, plane: 'ground' }, frame).range).toBeCloseTo(1 / 0.956, 1.7);
    expect(warpOf({ depressionDeg: 30, plane: 'ground' }, { ...frame, plane: 'ground' }).range).toBe(1);
    expect(warpOf({}, frame)).toEqual({ crossRange: 1, range: 1, shadow: 1 });
  });

  test('going to a steeper depression undoes going to a shallower one', () => {
    const there = warpOf({ depressionDeg: 30 }, frame);
    const back = warpOf({ depressionDeg: 17 }, frameOf([{ depressionDeg: 30 }]));
    expect(there.shadow).toBeGreaterThan(1);
    expect([there.shadow * back.shadow, there.range * back.range]).toEqual([expect.closeTo(1), expect.closeTo(1)]);
  });

  test('spacing follows the range direction', () => {
    const square = frameOf([{ spacingM: { x: 1, y: 1 } }]);
    expect(warpOf({ spacingM: { x: 0.5, y: 1 }, rangeDirection: 'left' }, square)).toMatchObject({
      crossRange: 1,
      range: expect.closeTo(2, 1),
    });
  });
});

test('a turned bar casts nearly the shadow of a bar that stands so', () => {
  const shadowOf = (samples) => samples.map((value) => Math.min(value, 0));
  const cosine = (a, b) => sum(a, (value, i) => value * b[i]) / Math.hypot(...a) / Math.hypot(...b);
  const truth = turned(barAt(60), 0, window);
  const guess = turned(barAt(30), 30, window);
  expect(cosine(guess, truth)).toBeGreaterThan(0.9);
  expect(cosine(shadowOf(guess), shadowOf(truth))).toBeGreaterThan(0.85);
  expect(cosine(turned(barAt(30), 0, window), truth)).toBeLessThan(0.7);
});

test('a field is centred on its target, wherever that lies in the chip', () => {
  const [ground] = generatedChips(null, 1, { side: 128 });
  const spotAt = (cx, cy) =>
    chipOf(128, 128, (x, y) => pixelOf(ground, x, y) + 400 * Math.exp(-((x - cx) ** 2 + (y - cy) ** 2) / 30));
  for (const field of fieldsOf([spotAt(64, 64), spotAt(44, 80), spotAt(84, 46)], frame)) {
    const { x, y } = greatest(window.points, (point) => field[placeOf(point.x, point.y)]);
    expect(Math.hypot(x, y)).toBeLessThanOrEqual(2);
  }
});

test('the window holds the target and its shadow, and takes in everything where all is clutter', () => {
  const tight = new Window(extentOf([barAt(0)]));
  expect(least(tight.points, ({ y }) => y).y).toBeLessThan(-24);
  expect(tight.extent.below).toBeLessThan(20);
  expect(tight.extent.across).toBeGreaterThan(16);
  expect(tight.extent.across).toBeLessThan(32);
  expect(extentOf([fieldOf((x, y) => Math.sin(x * y))])).toEqual({ across: 44, above: 44, below: 44 });
});

test('a window that grows holds the earlier one and the new views', () => {
  const [endOn, broadside] = [90, 0].map((degrees) => extentOf([barAt(degrees)]));
  expect(endOn.across).toBeLessThan(broadside.across);
  expect(endOn.below).toBeGreaterThan(broadside.below);
  expect(extentOf([barAt(0)], endOn)).toEqual({ ...endOn, across: broadside.across });
});

test('a match is the ridge regression of the shifted window on its atoms', () => {
  const [{ whole: part, frame }] = learn(generatedChips(0, 40)).appearances;
  using atoms = new Atoms(part);
  const { size } = atoms.tensors.window;
  const fields = fieldsOf(generatedChips(0, 1, { seed: 2 }), frame);
  const [match] = atoms.match(fields);
  const all = atoms.tensors.window.withMirrorImages(part.atoms);
  const A = new Matrix(Array.from(match.atoms, (atom) => [...all.subarray(atom * size, (atom + 1) * size)]));
  const samples = new Float32Array(size);
  const energy = atoms.tensors.window.read(fields[0], match.shift, samples);
  const Ax = A.mmul(Matrix.columnVector([...samples]));
  const w = solve(A.mmul(A.transpose()).add(Matrix.eye(A.rows, A.rows, 0.04)), Ax);
  expect([...match.weights]).toEqual(w.to1DArray().map((weight) => expect.closeTo(weight, 2)));
  expect(match.explained).toBeCloseTo(w.dot(Ax) / energy, 4);
});

test('models that share a class share its tensors, which last until the last of them lets go', () => {
  const [{ whole, frame }] = learn(generatedChips(0, 6)).appearances;
  const fields = fieldsOf(generatedChips(0, 1, { seed: 2 }), frame);
  const before = tf.memory().numTensors;
  const [one, other] = [new Atoms(whole), new Atoms(whole)];
  const matches = one.match(fields);
  const held = tf.memory().numTensors;
  one[Symbol.dispose]();
  expect(other.match(fields)).toEqual(matches);
  expect(tf.memory().numTensors).toBe(held);
  other[Symbol.dispose]();
  expect(tf.memory().numTensors).toBe(before);
});
