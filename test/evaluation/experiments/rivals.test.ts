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
