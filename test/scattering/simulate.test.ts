import { mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { extractScatterers } from '../../src-main/scattering/extract.ts';
import { simulate } from '../../src-main/scattering/simulator/simulate.ts';
import { VEHICLES, type Vehicle } from '../../src-main/scattering/simulator/vehicles.ts';

const chipOf = (vehicle: Vehicle, headingDeg: number, seed = 1) =>
  simulate({ width: 128, height: 128, placements: [{ vehicle, x: 64, y: 64, headingDeg }], seed });

const powersIn = ({ values, imaginary }, [x0, y0, x1, y1]) =>
  range(y0, y1).flatMap((y) => range(x0, x1).map((x) => values[y * 128 + x] ** 2 + imaginary[y * 128 + x] ** 2));

test('the ground is single-look speckle of power 1, and a seed repeats it', () => {
  const powers = powersIn(chipOf(VEHICLES[0], 0), [0, 90, 128, 128]);
  expect(mean(powers)).toBeCloseTo(1, 0.7);
  expect(mean(powers, (power) => power ** 2)! / mean(powers)! ** 2).toBeCloseTo(2, 0.5);
  expect(chipOf(VEHICLES[0], 0).values.join()).toBe(chipOf(VEHICLES[0], 0).values.join());
  expect(chipOf(VEHICLES[0], 0, 2).values[0]).not.toBe(chipOf(VEHICLES[0], 0).values[0]);
});

test('a block lays over the ground before it, and shadows the ground behind it for its height over the tangent of the depression', () => {
  const chip = chipOf({ name: '', blocks: [{ x: 0, length: 6, width: 2, top: 2.5 }], reflectors: [] }, 90);
  // 1 m of block and 4.7 m of shadow end 28.5 pixels above its middle.
  expect(mean(powersIn(chip, [52, 38, 76, 42]))).toBeLessThan(0.1);
  expect(mean(powersIn(chip, [52, 68, 76, 74]))).toBeGreaterThan(4);
  for (const beyond of [
    [52, 30, 76, 34],
    [52, 79, 76, 83],
    [82, 40, 86, 64],
  ] as const) {
    expect(mean(powersIn(chip, beyond))).toBeGreaterThan(0.6);
  }
});

test('a reflector is seen only from the side that it faces, and a wall only broadside', () => {
  const reflectors = [
    { x: 2, y: 1, height: 1, amplitude: 40, facing: Math.PI / 2, lobe: 0.8, length: 0 },
    { x: -1, y: 1.6, height: 0, amplitude: 150, facing: Math.PI / 2, lobe: Infinity, length: 2 },
  ];
  const seen = (headingDeg) => extractScatterers(chipOf({ name: '', blocks: [], reflectors }, headingDeg)).centres;
  // Heading east, its right side faces the radar, and a metre of height lays over by 0.53 m.
  expect(seen(90).sort((a, b) => a.lengthM - b.lengthM)).toMatchObject([
    { x: expect.closeTo(74, 0.5), y: expect.closeTo(71.66, 0.5), lengthM: 0 },
    { x: expect.closeTo(59, 0.5), y: expect.closeTo(72, 0.5), lengthM: expect.closeTo(2, 1) },
  ]);
  expect(seen(110).map(({ lengthM }) => lengthM)).toEqual([0]);
  expect(seen(270)).toEqual([]);
});
