import { expect, test } from 'vitest';
import { rivals, translated } from '../../../src-main/evaluation/experiments/rivals.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';

const pupil = (isNew, ...rows) => ({ isNew, features: tf.tensor2d(rows) });
const near = (values) => values.map((value) => expect.closeTo(value, 5));

test('SimpleCIL’s weights are the unit class means, with no bias', () => {
  const heads = rivals.simplecil([pupil(false, [6, 0], [0, 8]), pupil(true, [0, 2])]);
  expect(heads.map((head) => [...head])).toEqual([near([0.6, 0.8, 0]), near([0, 1, 0])]);
});

test('FeTrIL moves the most similar new class to an old class’s mean, and uses nothing else of the old', () => {
  const fresh = [pupil(true, [-9, 1], [-11, 1]), pupil(true, [1, 3], [1, -3])];
  for (const old of [pupil(false, [4, 0]), pupil(false, [3, 7], [5, -7])]) {
    const [standIn, ...rest] = translated([old, ...fresh]);
    expect(standIn.arraySync()).toEqual([near([0.8, 0.6]), near([0.8, -0.6])]);
    expect(rest).toEqual(fresh.map(({ features }) => features));
  }
});

test('joint training separates classes that differ only in a faint direction', () => {
  const classes = [0.1, 0.1005].map((faint) => pupil(false, ...[0.9, 0.902, 0.904].map((strong) => [strong, faint])));
  const heads = rivals.joint(classes);
  const lead = ([x, y]) => [x, y, 1].reduce((sum, value, i) => sum + value * (heads[1][i] - heads[0][i]), 0);
  const signs = classes.map(({ features }) => features.arraySync().map((row) => Math.sign(lead(row))));
  expect(signs).toEqual([
    [-1, -1, -1],
    [1, 1, 1],
  ]);
});
