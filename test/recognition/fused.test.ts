import { expect, test } from 'vitest';
import { fuse } from '../../src-main/recognition/fused/index.ts';

const prediction = (known: number, ...probabilities: number[]) => ({
  best: probabilities.indexOf(Math.max(...probabilities)),
  known,
  probabilities: Float32Array.from(probabilities),
});

test('the surer method decides, and says how well known the chip is', () => {
  const { best, known, probabilities } = fuse(prediction(0.5, 0.64, 0.36), prediction(-0.2, 0.1, 0.9));
  expect([best, known]).toEqual([1, -0.2]);
  expect(probabilities[1]).toBeCloseTo(1.8 / (0.8 + 1.8), 6);
});

test('where both agree, the first says how well known the chip is', () => {
  expect(fuse(prediction(0.5, 0.6, 0.4), prediction(-0.2, 0.9, 0.1))).toMatchObject({ best: 0, known: 0.5 });
});

test('a class that neither names is as well known as the less sure of them finds the chip', () => {
  expect(fuse(prediction(0.5, 0.6, 0.4, 0), prediction(0.1, 0, 0.4, 0.6))).toMatchObject({ best: 1, known: 0.1 });
});

test('two methods that rule each other out still give probabilities', () => {
  expect([...fuse(prediction(1, 1, 0), prediction(1, 0, 1)).probabilities]).toEqual([0.5, 0.5]);
});
