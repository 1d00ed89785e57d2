import { cross, mean, pairs, range, sum, transpose } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { leaveOneOutErrors } from '../../../src-main/recognition/dictionary/calibration.ts';
import { learnAtoms } from '../../../src-main/recognition/dictionary/solver.ts';
import { tf } from '../../../src-main/tensor/tensorflow.ts';

const dot = (a, b) => sum(a, (value: number, i) => value * b[i]);
const unit = (row) => row.map((value) => value / Math.hypot(...row));
const rowsOf = (flat, width) => range(0, flat.length, width).map((at) => [...flat.slice(at, at + width)]);

/** Unit chips that share a common part, as real ones do. */
function chipsOf(seed, count = 30, size = 20) {
  const normal = randomNormal.source(randomLcg(seed))(0.7, 1);
  return range(count).map(() => unit(range(size).map(normal)));
}

function solved(chips, { atomCount = 6, lambda1 = 0.1, lambda2 = 0.01, rounds = 20 } = {}) {
  const earlier = { count: 0, mean: new Float32Array(atomCount), moment: new Float32Array(atomCount ** 2) };
  const problem = { chips: tf.tensor2d(chips), atoms: tf.tensor2d(chips.slice(0, atomCount)), earlier };
  const solution = learnAtoms(problem, { lambda1, lambda2, rounds });
  const atoms = rowsOf(solution.atoms, chips[0].length);
  const codes = rowsOf(solution.codes, atomCount);
  const meanCode = transpose<number>(codes).map((column) => mean(column));
  const residuals = chips.map((chip, j) => transpose(atoms).map((column, i) => chip[i] - dot(codes[j], column)));
  const divergence = sum(codes, (code) => sum(code, (value, k) => (value - meanCode[k]) ** 2));
  const loss = sum(residuals, (row) => dot(row, row)) + lambda1 * sum(codes.flat(), Math.abs) + lambda2 * divergence;
  return { atoms, codes, meanCode, residuals, divergence, loss, lossCurve: solution.lossCurve };
}

describe('equation 7', () => {
  test('the loss never rises, ends at the objective, and the atoms have unit length', async () => {
    const weight = fc.integer({ min: 0, max: 100 }).map((value) => value / 100);
    const settings = fc.record({ atomCount: fc.integer({ min: 1, max: 11 }), lambda1: weight, lambda2: weight });
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 1e6 }), settings, (seed, settings) => {
        const { atoms, loss, lossCurve } = solved(chipsOf(seed), { ...settings, rounds: 8 });
        expect(lossCurve).toHaveLength(8);
        for (const [before, after] of pairs(lossCurve)) expect(after).toBeLessThan(before + 1e-4);
        expect(lossCurve.at(-1)).toBeCloseTo(loss, 3);
        for (const atom of atoms) expect(Math.hypot(...atom)).toBeCloseTo(1, 5);
      }),
    );
  });

  test('codes and atoms meet the conditions of an optimum', () => {
    const [lambda1, lambda2] = [0.2, 0.3];
    const { atoms, codes, meanCode, residuals } = solved(chipsOf(1), { lambda1, lambda2, rounds: 400 });
    for (const [j, k] of cross(range(codes.length), range(atoms.length))) {
      const downhill = 2 * dot(residuals[j], atoms[k]) - 2 * lambda2 * (codes[j][k] - meanCode[k]);
      if (codes[j][k] === 0) expect(Math.abs(downhill)).toBeLessThan(lambda1 + 1e-3);
      else expect(downhill).toBeCloseTo(lambda1 * Math.sign(codes[j][k]), 3);
    }
    expect(codes.flat()).toContain(0);
    // On the unit sphere, an atom is at rest where its gradient points along it.
    transpose(codes).forEach((uses, k) => {
      const gradient = transpose(residuals).map((column) => dot(uses, column));
      expect(dot(unit(gradient), atoms[k])).toBeCloseTo(1, 4);
    });
  });

  test('a larger λ2 lowers the divergence, and a larger λ1 the number of atoms in use', () => {
    const divergences = [0, 0.1, 1].map((lambda2) => solved(chipsOf(2), { lambda2 }).divergence);
    const used = [0.01, 0.1, 0.5].map((lambda1) => solved(chipsOf(2), { lambda1 }).codes.flat().filter(Boolean).length);
    for (const [before, after] of [...pairs(divergences), ...pairs(used)]) expect(after).toBeLessThan(before);
  });
});

test('where every chip is an atom, its left-out error is its distance from the other chips', () => {
  // The third chip is 0.8 from the plane of the first two. Each of those is 0.8 or 1 from the span of the others.
  const errors = leaveOneOutErrors(
    tf.tensor2d([
      [1, 0, 0],
      [0, 1, 0],
      [0.6, 0, 0.8],
    ]),
    tf.zeros([3, 3]),
  );
  [0.64, 1, 0.64].forEach((error, i) => expect(errors[i]).toBeCloseTo(error, 2));
});
