import { mean, range, sum } from 'd3-array';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tonesOf } from '../../../src-main/imagery/display/histogram.ts';
import { greyOf } from '../../../src-main/imagery/display/remaps.ts';
import { amplitudesOfCodes, codesOf, greyCurve } from '../../../src-preload/shared/display.ts';
import { Remap } from '../../../src-preload/shared/terms.ts';
import { speckledScene } from '../../detection/scenes.ts';
import { rasterOf } from './raster.ts';

const scene = speckledScene(120, 100, [[40, 40, 60, 50, 30]]);
const amplitudes = [...scene.values];
const mapped = (change) => ({ ...scene, values: scene.values.map(change) });

function expectGreys(actual, expected) {
  const errors = expected.map((grey, i) => Math.abs(actual[i] - Math.min(Math.max(grey, 0), 255)));
  expect(Math.max(...errors)).toBeLessThan(0.51);
}

describe('remaps', () => {
  // The density equation as NGA's tools state it, with their names for its two settings.
  test.each([
    ['density', 30, 40],
    ['brighter', 60, 40],
    ['darker', 0, 40],
    ['high-contrast', 30, 4],
  ] as const)('%s has Dmin %i and Mmult %i', (remap, dmin, mmult) => {
    const low = 0.8 * mean(amplitudes)!;
    const slope = (255 - dmin) / Math.log10(mmult);
    expectGreys(
      greyOf(scene, 'amplitude', remap),
      amplitudes.map((one) => slope * Math.log10(one) + dmin - slope * Math.log10(low)),
    );
  });

  test('quarter power is white at three times its mean', () => {
    const roots = amplitudes.map(Math.sqrt);
    const white = 3 * mean(roots)!;
    expectGreys(
      greyOf(scene, 'amplitude', 'quarter-power'),
      roots.map((root) => (255 * root) / white),
    );
  });

  test('log spans 50 dB about the mean power', () => {
    const centreDb = 10 * Math.log10(mean(amplitudes, (one) => one ** 2)!);
    expectGreys(
      greyOf(scene, 'amplitude', 'log'),
      amplitudes.map((one) => 255 * (0.5 + (20 * Math.log10(one) - centreDb) / 50)),
    );
  });

  test('linear saturates a thousandth of the pixels', () => {
    const ramp = { width: 1001, height: 1, values: Float32Array.from(range(1, 1002)) };
    expectGreys(
      greyOf(ramp, 'amplitude', 'linear'),
      range(1, 1002).map((one) => (255 * one) / 1000),
    );
  });

  test.each(Remap.options)('%s gives one picture for any scale and gain, and ignores padding', (remap) => {
    const expected = [...greyOf(scene, 'amplitude', remap)];
    const padded = {
      ...scene,
      height: 300,
      values: Float32Array.from([...amplitudes, ...amplitudes.flatMap(() => [0, NaN])]),
    };
    const complex = {
      ...mapped((one, i) => one * Math.cos(i)),
      imaginary: scene.values.map((one, i) => one * Math.sin(i)),
    };
    for (const grey of [
      greyOf(
        mapped((one) => one ** 2),
        'power',
        remap,
      ),
      greyOf(
        mapped((one) => 20 * Math.log10(one) - 140),
        'db',
        remap,
      ),
      greyOf(complex, 'amplitude', remap),
      greyOf(padded, 'amplitude', remap),
    ]) {
      expect(Math.max(...expected.map((one, i) => Math.abs(one - grey[i])))).toBeLessThanOrEqual(1);
    }
  });
});

test('a code keeps any amplitude to 0.02 dB, and keeps nodata', async () => {
  await fc.assert(
    fc.property(fc.double({ min: -30, max: 30, noNaN: true }), (exponent) => {
      const [back] = amplitudesOfCodes(codesOf(Float32Array.of(10 ** exponent)));
      expect(Math.abs(20 * (Math.log10(back) - exponent))).toBeLessThan(0.02);
    }),
  );
  expect([...amplitudesOfCodes(codesOf(Float32Array.of(0, NaN, Infinity)))]).toEqual([0, NaN, NaN]);
});

describe('the histogram', () => {
  test.each([
    ['a small scene', 400],
    ['a scene that is sampled in patches', 2100],
  ])('of %s follows the Rayleigh law', async (_, side) => {
    const { lowDb, highDb, counts } = (await tonesOf(rasterOf(speckledScene(side, side, [])))).histogram;
    for (const bins of range(1, counts.length)) {
      const edge = 10 ** ((lowDb + (bins / counts.length) * (highDb - lowDb)) / 20);
      const below = 1 - Math.exp(-(edge ** 2) / (2 * 100 ** 2));
      expect(Math.abs(sum(counts.slice(0, bins)) / sum(counts) - below)).toBeLessThan(0.01);
    }
  });

  test('starts an 8-bit picture linear, and measured data in quarter power', async () => {
    expect((await tonesOf(rasterOf({ ...scene, values: Uint8Array.from(scene.values) }))).remap).toBe('linear');
    expect((await tonesOf(rasterOf(scene))).remap).toBe('quarter-power');
  });

  test.each([0, NaN, 7])('of a scene that is all %d is usable, as is every stretch', async (fill) => {
    const { histogram, stretches } = await tonesOf(rasterOf(mapped(() => fill)));
    expect(histogram.highDb).toBeGreaterThan(histogram.lowDb);
    expect(histogram.counts.every(Number.isInteger)).toBe(true);
    for (const stretch of Object.values(stretches)) expect(greyCurve(stretch)(stretch.white)).toBeCloseTo(255);
  });
});
