import { expect, test } from 'vitest';
import { matrixCsv, matrixSvg } from '../../src-main/workflows/reports/matrix.ts';
import { cellsOf } from '../../src-preload/shared/evaluation/matrix-cells.ts';

const evaluationOf = (...names: string[]) => ({
  classes: names.map((name) => ({ name, inModel: true, recall: null, precision: null })),
  counts: names.map(() => [...names.map(() => 2), 1]),
});
const headingsOf = (...names: string[]) =>
  matrixCsv(evaluationOf(...names))
    .trim()
    .split('\r\n')[0]
    .split(',');

test("a class named like one of the matrix's own columns keeps its name, and the column yields", async () => {
  expect(headingsOf('T72')).toEqual(['true class', 'T72', 'unknown', 'recall', 'precision']);
  expect(headingsOf('Unknown', 'recall').slice(1)).toEqual(['Unknown', 'recall', '(unknown)', '(recall)', 'precision']);
  expect(headingsOf('unknown', '(unknown)')[3]).toBe('((unknown))');

  const evaluation = evaluationOf('unknown');
  const cells = cellsOf(evaluation, false);
  expect(cells[0].map(({ title }) => title)).toEqual([
    'unknown called unknown: 2 of 3 chips',
    'unknown called (unknown): 1 of 3 chips',
  ]);
  expect(String(await matrixSvg('', evaluation, cells))).toContain('>(unknown)</text>');
});
