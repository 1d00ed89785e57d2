import { expect, test } from 'vitest';
import { geometryAdvice } from '../../src-main/preprocess/advice.ts';
import { frameOf } from '../../src-main/preprocess/frame.ts';

const remedies = { ofImagery: (field) => `[imagery ${field}]`, ofClass: (field) => `[class ${field}]` };
const at = (metres, depressionDeg = undefined) => ({ spacingM: { x: metres, y: metres }, depressionDeg });
const adviceFor = (geometry, ...learned) =>
  geometryAdvice(
    { rangeDirection: 'up', ...geometry },
    learned.map((each, i) => ({ name: 'ABCDE'[i], frames: [frameOf([each])] })),
    remedies,
  );

test.each([
  [{ rangeDirection: undefined }, {}, /assumed to fall upwards.*\[imagery rangeDirection]$/],
  [at(0.4), {}, /^A was learned with no pixel spacing, so these 0.4 m pixels.*\[class spacingM]$/],
  [{}, at(0.2), /^Nothing gives the pixel spacing.*\[imagery spacingM]$/],
  [at(1), at(0.2), /much finer pixels than these of 1 m/],
  [at(0.2, 52), at(0.2), /no depression, so this 52°.*\[class depressionDeg]$/],
  [at(0.2), at(0.2, 45), /\[imagery depressionDeg]$/],
  [at(0.2, 52), at(0.2, 17), /far from this 52°/],
])('%j against a class of %j has one cause', (geometry, learned, advice) => {
  expect(adviceFor(geometry, learned)).toEqual([expect.stringMatching(advice)]);
});

test('a geometry that can be matched needs no advice, and only the classes at fault are named', () => {
  expect(adviceFor({}, {})).toEqual([]);
  expect(adviceFor(at(0.3, 30), at(0.2, 17))).toEqual([]);
  expect(adviceFor(at(0.3), {}, at(0.2), {}, {}, {})[0]).toMatch(/^A, C, D and 1 other class were learned/);
});
