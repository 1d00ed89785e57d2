import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { draw, emptyField, pointAt, Profile, STRIDE, type Centre } from '../../src-main/scattering/model.ts';
import { refine } from '../../src-main/scattering/refine.ts';
import { exactChip, X_BAND } from './exact.ts';

const C = 299_792_458;
const { spacingM, frequencyHz, widths, taper } = X_BAND;
const aperture = {
  range: { width: widths[0], taper },
  cross: { width: widths[1], taper },
  carrier: (2 * frequencyHz * spacingM) / C,
};

const between = (low: number, high: number) =>
  fc.integer({ min: 0, max: 1000 }).map((n) => low + ((high - low) * n) / 1000);

/** The energy of the difference between a fast atom and the exact formula's image, as a share of the latter's. */
function misfit(centre: Centre, exact: Parameters<typeof exactChip>[0][number]) {
  const { values, imaginary } = exactChip([exact]);
  const field = emptyField(128, 128);
  draw(field, [centre], aperture);
  let [error, energy] = [0, 0];
  values.forEach((re, i) => {
    error += (re - field.real[i]) ** 2 + (imaginary![i] - field.imaginary[i]) ** 2;
    energy += re ** 2 + imaginary![i] ** 2;
  });
  return error / energy;
}

describe('the fast atoms against the exact formula', () => {
  test('a point, with any aspect and frequency dependence, is within −28 dB', () => {
    const alphas = fc.constantFrom(-1, -0.5, 0, 0.5, 1);
    const property = fc.property(
      between(40, 80),
      between(40, 80),
      between(-5e-10, 5e-10),
      alphas,
      (x, y, gammaS, alpha) => {
        const turn = (alpha * Math.PI) / 2;
        const fade = (Math.PI * C * gammaS) / spacingM;
        const centre = { ...pointAt(y, x, 24), real: Math.cos(turn), imaginary: Math.sin(turn), fade, alpha };
        expect(misfit(centre, { x, y, amplitude: 1, phase: 0, gammaS, alpha })).toBeLessThan(10 ** -2.8);
      },
    );
    return fc.assert(property, { numRuns: 15 });
  });

  test('a line of up to 3 m, turned within the aperture, is within −18 dB', () => {
    const property = fc.property(
      between(50, 70),
      between(50, 70),
      between(0.3, 3),
      between(-0.025, 0.025),
      (x, y, lengthM, orientation) => {
        const line = { length: lengthM / spacingM, flash: aperture.carrier * Math.tan(orientation) };
        const centre = { ...pointAt(y, x, 24), real: 1, ...line };
        expect(misfit(centre, { x, y, amplitude: 1, phase: 0, lengthM, orientation })).toBeLessThan(10 ** -1.8);
      },
    );
    return fc.assert(property, { numRuns: 15 });
  });
});

describe('the slopes against finite differences', () => {
  const along = (centre: Centre) => new Profile().alongRange(centre, aperture, 128, true);
  const across = (centre: Centre) => new Profile().acrossRange(centre, aperture, 128);

  test.each([
    ['row', along, 1, false],
    ['alpha', along, 2, false],
    ['column', across, 1, false],
    ['fade', across, 2, false],
    ['column', across, 1, true],
    ['length', across, 2, true],
    ['flash', across, 3, true],
  ] as const)('by %s', (name, profileOf, term, isLine) => {
    const shapes = fc.record({
      length: isLine ? between(1.3, 30) : fc.constant(0),
      flash: between(-0.4, 0.4),
      fade: between(-5, 5),
      alpha: between(-1, 1),
    });
    const property = fc.property(between(50, 70), shapes, (place, shape) => {
      const centre = { ...pointAt(place + 1e-4, place + 1e-4, 6), ...shape };
      const step = 1e-6;
      const [before, at, after] = [-step, 0, step].map((by) => profileOf({ ...centre, [name]: centre[name] + by }));
      fc.pre(before.start === after.start && before.end === after.end);
      for (let i = 0; i < (at.end - at.start) * STRIDE; i += STRIDE) {
        for (const part of [0, 1]) {
          expect(at.values[i + 2 * term + part]).toBeCloseTo(
            (after.values[i + part] - before.values[i + part]) / (2 * step),
            6,
          );
        }
      }
    });
    return fc.assert(property, { numRuns: 20 });
  });
});

test('a joint fit pulls an overlapping point and line on to the truth, and its gain is the energy that it explains', () => {
  const truth = [
    { ...pointAt(30.3, 29.6, 10), real: 3, imaginary: -1, fade: 1.5 },
    { ...pointAt(31.6, 31.2, 10), real: -6, imaginary: 8, length: 7, flash: 0.1 },
  ];
  const field = emptyField(64, 64);
  draw(field, truth, aperture);
  const start = [
    { ...truth[0], row: 30, column: 30, fade: 0, real: 2 },
    { ...truth[1], row: 32, length: 6, flash: 0.05, imaginary: 6 },
  ];
  const { centres, gain } = refine(
    { field, aperture, fitsFade: true, alphaPower: Infinity, tolerance: 1e-9 },
    start,
    12,
  );
  for (const name of ['row', 'column', 'length', 'flash', 'fade']) {
    centres.forEach((centre, i) => expect(centre[name]).toBeCloseTo(truth[i][name], 1));
  }
  const energy = field.real.reduce((sum, re, i) => sum + re ** 2 + field.imaginary[i] ** 2, 0);
  expect(Math.abs(gain / energy - 0.99)).toBeLessThan(0.01);
});
