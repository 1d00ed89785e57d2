import { range } from 'd3-array';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { regionAround } from '../../src-main/imagery/chip.ts';
import { frameOf } from '../../src-main/preprocess/frame.ts';
import { Orientation } from '../../src-main/preprocess/orientation.ts';
import { uprightAmplitude, warpedAmplitude } from '../../src-main/preprocess/upright.ts';
import { directionAt, directionOfStep } from '../../src-preload/shared/geometry.ts';

/** Ground in metres, with the radar at the bottom: smooth, and unlike itself under any turn or mirror. */
const ground = (across, down) =>
  9 + Math.sin(across / 1.3) + 2 * Math.cos(down / 1.9 + 1) + 0.05 * across * Math.sin(down);

/** That ground on a grid on which range points `bearingDeg` clockwise from up, in metres. */
function imaged(bearingDeg, spacingM, width = 96, height = 96) {
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((bearingDeg * Math.PI) / 180));
  const values = Float32Array.from(range(width * height), (i) => {
    const [x, y] = [
      ((i % width) - (width - 1) / 2) * spacingM.x,
      (Math.floor(i / width) - (height - 1) / 2) * spacingM.y,
    ];
    return ground(cos * x + sin * y, cos * y - sin * x);
  });
  const rangeDirection = directionOfStep(sin / spacingM.x, -cos / spacingM.y);
  return { width, height, values, geometry: { rangeDirection, spacingM } };
}

test('the same ground comes upright from any look direction and any oblong pixels', async () => {
  const spacing = fc.integer({ min: 20, max: 40 }).map((centimetres) => centimetres / 100);
  const bearing = fc.oneof(fc.constantFrom(0, 90, 180, 270), fc.integer({ min: 0, max: 359 }));
  await fc.assert(
    fc.property(bearing, spacing, spacing, (bearingDeg, x, y) => {
      const chip = imaged(bearingDeg, { x, y });
      const { crossRangeSpacingM, rangeSpacingM } = frameOf([chip.geometry]);
      const seen = warpedAmplitude(chip, { crossRange: 0.25 / crossRangeSpacingM, range: 0.25 / rangeSpacingM }, 32);
      const errors = seen.map((value, i) => Math.abs(value - ground(((i % 32) - 15.5) / 4, ((i >> 5) - 15.5) / 4)));
      expect(Math.max(...errors)).toBeLessThan(0.05);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a quarter turn moves pixels and changes none, and what lies past the edge is nodata', () => {
  const chip = { width: 3, height: 2, values: Uint8Array.of(1, 2, 3, 4, 5, 6), geometry: { rangeDirection: 'right' } };
  expect([...uprightAmplitude(chip, { width: 4, height: 3 }).values].join()).toBe(
    'NaN,3,6,NaN,NaN,2,5,NaN,NaN,1,4,NaN',
  );
});

test('nodata does not spread into the pixels beside it', () => {
  const chip = imaged(30, { x: 0.2, y: 0.2 });
  chip.values.fill(5).fill(NaN, 0, 48 * 96);
  const values = [...uprightAmplitude(chip, { width: 40, height: 40 }).values];
  expect(values.filter(Number.isNaN).length).toBe(800);
  expect(values.every((value) => Number.isNaN(value) || Math.abs(value - 5) < 1e-4)).toBe(true);
});

test('places map to the image and back', () => {
  const grid = new Orientation(imaged(125, { x: 0.2, y: 0.35 }, 80, 50), 'down');
  expect(grid.inGrid(...grid.inImage(7, 31))).toEqual([expect.closeTo(7), expect.closeTo(31)]);
});

test('an angle on an axis is its word', () => {
  expect([0, 90, -180, 630, 359.999, -13].map(directionAt)).toEqual(['up', 'right', 'down', 'left', 'up', 347]);
});

test('a chip is a square in metres where the spacing is known', () => {
  const box = [1000, 1000, 1040, 1020];
  expect(regionAround(box)).toEqual({ x: 956, y: 946, width: 128, height: 128 });
  expect(regionAround(box, { x: 0.05, y: 0.125 })).toEqual({ x: 770, y: 910, width: 500, height: 200 });
  expect(regionAround(box, { x: 10, y: 10 })).toMatchObject({ width: 128, height: 128 });
  expect(regionAround([0, 0, 100, 200], { x: 0.5, y: 2 })).toMatchObject({ width: 1024, height: 300 });
});
