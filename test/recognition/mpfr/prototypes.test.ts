import { deviation, mean, range, sort } from 'd3-array';
import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { kMeans } from '../../../src-main/recognition/mpfr/k-means.ts';
import { summarise } from '../../../src-main/recognition/mpfr/learn.ts';
import { replayed, rowsOf, type MpfrClass } from '../../../src-main/recognition/mpfr/class-model.ts';
import { presetOf } from '../../../src-main/recognition/mpfr/presets.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';

/** Three points about (1, 0) at distances 1, 2 and 3, and two about (100, 0). */
const points = tf.tensor2d([0, 0, -1, 0, 4, 0, 100, 1, 100, -1], [5, 2]);

const partOf = (classifier: string) => summarise(points, [], presetOf({ classifier, prototypes: 2 }), 1) as MpfrClass;

test.each([1, 2, 3])('k-means finds well-parted clusters under seed %i', (seed) => {
  const truth = range(120).map((row) => row % 4);
  const rows = tf
    .eye(4)
    .gather(truth)
    .add(tf.randomNormal([120, 4], 0, 0.02, 'float32', seed));
  const { centres, members } = kMeans(rows as typeof points, 4, randomLcg(seed));
  expect(centres.gather(members).argMax(1).arraySync()).toEqual(truth);
  expect(centres.shape).toEqual([4, 4]);
});

test('k-means leaves no cluster empty among copies of one row', () => {
  expect(kMeans(tf.ones([6, 3]), 4, randomLcg(1)).centres.arraySync()).toEqual([[1, 1, 1]]);
});

test('σ is the spread of the distances to the centre, as in equation 14', () => {
  const { counts, spreads, prototypes } = partOf('replay');
  const clusters = counts.map((count, i) => [count, prototypes[2 * i], spreads![i]].map((value) => +value.toFixed(4)));
  expect(sort(clusters, ([count]) => count)).toEqual([
    [2, 100, 0],
    [3, 1, 1],
  ]);
});

test('a class keeps its scatter about its prototypes', () => {
  const part = partOf('nearest');
  const factors = rowsOf(part, part.scatter!);
  expect([...factors.matMul(factors, true).dataSync()]).toEqual(
    [1 + 4 + 9, 0, 0, 2].map((value): unknown => expect.closeTo(value, 3)),
  );
});

test('replay draws as many features as each cluster had, with its σ on every axis', () => {
  const part = { prototypes: Float32Array.of(5, -5, 0, 0), counts: [4000, 3], spreads: [0.5, 0] } as MpfrClass;
  const rows = replayed(part, randomLcg(1)).arraySync();
  expect(rows.slice(4000)).toEqual(Array(3).fill([0, 0]));
  for (const [axis, centre] of [5, -5].entries()) {
    const values = rows.slice(0, 4000).map((row) => row[axis]);
    expect(mean(values)).toBeCloseTo(centre, 1);
    expect(deviation(values)).toBeCloseTo(0.5, 1);
  }
});
