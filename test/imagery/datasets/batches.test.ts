import { expect, test } from 'vitest';
import { batchesOfWork } from '../../../src-main/imagery/datasets/batches.ts';

const sceneWith = (count, side) => ({
  path: 'scene',
  objects: Array.from({ length: count }, (_, index) => ({ label: 'ship', box: [0, -index, side, side - index] })),
});

test('a scene is read in one piece, with its boxes in order', () => {
  expect(batchesOfWork([sceneWith(1000, 40)])).toEqual([[sceneWith(1000, 40)]]);
});

test('a scene whose chips would fill the memory is cut up from the top down, and loses none', () => {
  const pieces = batchesOfWork([sceneWith(40, 900)]).flat();
  expect(pieces.map(({ objects }) => objects.length)).toEqual([16, 16, 8]);
  expect(pieces.flatMap(({ objects }) => objects)).toEqual(sceneWith(40, 900).objects.reverse());
});
