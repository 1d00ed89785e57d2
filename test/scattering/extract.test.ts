import { mean, range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import type { Chip } from '../../src-main/imagery/chip.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { amplitudeOf } from '../../src-main/imagery/pixels.ts';
import { extractScatterers } from '../../src-main/scattering/extract.ts';
import { extractFromCut, scatteringMap } from '../../src-main/scattering/map.ts';
import { dataPath, hasData } from '../support/data.ts';
import { exactChip, X_BAND } from './exact.ts';
import {
  foundFromMagnitude,
  onGridClean,
  onGround,
  randomTarget,
  recovery,
  simulatedTrial,
  VEHICLE_FILES,
} from './trials.ts';

const POINT = { x: 57.3, y: 60.8, amplitude: 60, phase: 1, gammaS: 3e-10 };
const LINE = { x: 66.6, y: 70.25, amplitude: 200, phase: -2, lengthM: 1.8, orientation: 0.01 };
const pair = (options = {}) => exactChip([POINT, LINE], { clutterPower: 1, ...options });

/** A chip of the same size, whose pixel at (x, y) is the complex number that `at` gives. */
function remade(chip: Chip, at: (x: number, y: number, read: (x: number, y: number) => number[]) => number[]): Chip {
  const read = (x, y) => [chip.values[y * chip.width + x], chip.imaginary![y * chip.width + x]];
  const pixels = range(chip.values.length).map((i) => at(i % chip.width, Math.floor(i / chip.width), read));
  return {
    ...chip,
    values: Float32Array.from(pixels, ([re]) => re),
    imaginary: Float32Array.from(pixels, ([, im]) => im),
  };
}

const near = (value: number, within: number) =>
  expect.toSatisfy((found) => Math.abs(found - value) <= within, `${value} ± ${within}`);

function expectPair(chip: Chip, place = (x, y) => [x, y]) {
  const placed = ({ x, y }) => ({ x: near(place(x, y)[0], 0.1), y: near(place(x, y)[1], 0.1) });
  expect(extractScatterers(chip).centres).toMatchObject([
    { ...placed(POINT), lengthM: 0, coefficient: near(60, 4), gammaS: near(3e-10, 1e-10), alpha: null },
    { ...placed(LINE), lengthM: near(1.8, 0.05), coefficient: near(200, 10), orientationDeg: near(0.573, 0.05) },
  ]);
}

describe('attributes', () => {
  test.each([35, 200])('a chip that is turned by %d° has the same point and line', (turnDeg) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f((turnDeg * Math.PI) / 180));
    const turn = (x, y, sign) => [
      63.5 + cos * (x - 63.5) - sign * sin * (y - 63.5),
      63.5 + sign * sin * (x - 63.5) + cos * (y - 63.5),
    ];
    // A band of 0.6 still fits the grid when it is turned.
    const source = pair({ system: { ...X_BAND, widths: [76 / 128, 76 / 128] } });
    const taps = (place) =>
      range(Math.floor(place) - 9, Math.floor(place) + 11).map((at) => {
        const distance = Math.PI * (at - place);
        return [(at + 128) % 128, (Math.sin(distance) / distance) * Math.cos(distance / 20) ** 2];
      });
    const turned = remade(source, (x, y) => {
      const [across, down] = turn(x, y, -1).map(taps);
      return [source.values, source.imaginary!].map((part) =>
        sum(down, ([row, weight]) => weight * sum(across, ([column, other]) => other * part[row * 128 + column])),
      );
    });
    const rangeDirection = (180 + turnDeg) % 360;
    expectPair({ ...turned, geometry: { ...source.geometry, rangeDirection } }, (x, y) => turn(x, y, 1));
  });

  test('a point and a line come back in physical units', () => {
    expectPair(pair());
    const [point, line] = extractScatterers(pair()).centres;
    expect([point.phaseDeg, line.phaseDeg]).toEqual([near(57.3, 5), near(-114.6, 5)]);
    const [x0, y0, x1, y1] = line.ends!;
    expect([x1 - x0, Math.atan2(y1 - y0, x1 - x0)]).toEqual([near(9, 0.25), near(-0.01, 0.001)]);
  });

  test.each([
    ['up', (x, y) => [127 - x, 127 - y], (x, y) => [127 - x, 127 - y]],
    ['right', (x, y) => [y, 127 - x], (x, y) => [127 - y, x]],
    ['left', (x, y) => [127 - y, x], (x, y) => [y, 127 - x]],
  ] as const)('with range growing %s', (rangeDirection, place, unplace) => {
    const turned = remade(pair(), (x, y, read) => read(...(unplace(x, y) as [number, number])));
    expectPair({ ...turned, geometry: { ...turned.geometry, rangeDirection } }, place);
  });

  test.each([
    [0.31, -0.18],
    [0.5, 0.5],
    [-0.07, 0.44],
  ])('with the spectrum off centre by %f and %f cycles a pixel', (perX, perY) => {
    const chip = remade(pair(), (x, y, read) => {
      const [[re, im], angle] = [read(x, y), 2 * Math.PI * (perX * x + perY * y)];
      return [re * Math.cos(angle) - im * Math.sin(angle), re * Math.sin(angle) + im * Math.cos(angle)];
    });
    expectPair(chip);
    const { values } = extractScatterers(chip).reconstruction;
    expect(values[61 * 128 + 57]).toEqual(near(chip.values[61 * 128 + 57], 4));
  });

  test.each([
    ['no taper', { taper: [] }],
    ['a Hamming taper', { taper: [0.852] }],
    ['no taper and no oversampling', { taper: [], widths: [127 / 128, 127 / 128] }],
    ['twofold oversampling', { widths: [65 / 128, 65 / 128] }],
  ])('with %s', (_, system) => expectPair(pair({ system: { ...X_BAND, ...system } })));

  test.each([
    [40, 40],
    [101, 57],
  ])('in a chip of %d × %d pixels', (width, height) => {
    const [whole, left, top] = [pair(), 62 - (width >> 1), 65 - (height >> 1)];
    const cut = (part) =>
      Float32Array.from(range(width * height), (i) => part[(top + Math.floor(i / width)) * 128 + left + (i % width)]);
    const chip = { ...whole, width, height, values: cut(whole.values), imaginary: cut(whole.imaginary) };
    expectPair(chip, (x, y) => [x - left, y - top]);
  });

  test('with white noise that was added after the image was formed', () => {
    const normal = randomNormal.source(randomLcg(1))(0, Math.SQRT1_2);
    const noisy = range(1, 6).map((seed) => {
      const truth = randomTarget(seed);
      return { truth, chip: remade(exactChip(truth), (x, y, read) => read(x, y).map((part) => part + normal())) };
    });
    expect(recovery(noisy)).toMatchObject({
      found: near(1, 0.06),
      kindRight: near(1, 0.1),
      sparePerChip: near(0, 0.5),
    });
  });

  test.each([1e-15, 1e12])('at a scale of %d', (scale) => {
    const [found, scaled] = [1, scale].map((by) =>
      extractScatterers(remade(pair(), (x, y, read) => read(x, y).map((part) => part * by))),
    );
    expect(scaled.explained).toBeCloseTo(found.explained, 4);
    expect(scaled.centres).toHaveLength(2);
  });

  test('α is fitted at a wide bandwidth, and only for strong centres', () => {
    const system = { ...X_BAND, frequencyHz: 1.5e9, widths: [101 / 128, 41 / 128] };
    const centres = [-1, 0, 0.5, 1].map((alpha, i) => ({
      x: 40 + 15 * i,
      y: 45 + 11 * i,
      amplitude: 200 - 10 * i,
      phase: i,
      alpha,
    }));
    const found = extractScatterers(
      exactChip([...centres, { x: 30, y: 90, amplitude: 15, phase: 0 }], { clutterPower: 1, system }),
    );
    expect(found.centres.map(({ alpha }) => alpha)).toEqual([...centres.map(({ alpha }) => near(alpha, 0.24)), null]);
  });

  test('what the file leaves unsaid is named', () => {
    expect(extractScatterers(pair()).assumed).toEqual([]);
    expect(extractScatterers({ ...pair(), geometry: {}, radar: {} }).assumed).toHaveLength(3);
  });
});

test('7 points and 3 lines at 20 dB are recovered', () => {
  const result = recovery(range(1, 21).map(simulatedTrial));
  expect(result.found).toBeGreaterThanOrEqual(0.98);
  expect(result.positionErrorM).toBeLessThan(0.025);
  expect(result.lengthErrorM).toBeLessThan(0.06);
  expect(result.kindRight).toBeGreaterThanOrEqual(0.97);
  expect(result.sparePerChip).toBeLessThan(0.5);
});

test('a count is met exactly, and more centres explain more', () => {
  const results = [1, 5, 10, 40].map((count) => extractScatterers(simulatedTrial(1).chip, count));
  expect(results.map(({ centres }) => centres.length)).toEqual([1, 5, 10, 40]);
  results.slice(1).forEach(({ explained }, i) => expect(explained).toBeGreaterThan(results[i].explained));
  expect(results[3].centres.filter(({ aboveClutter }) => aboveClutter).length).toEqual(near(10, 1));
  expect(results[2].explained + results[2].clutterShare).toEqual(near(1, 0.05));
});

test('a magnitude chip gives bright points, with no attribute that needs phase, on any pixel scale', () => {
  const amplitude = amplitudeOf(exactChip([POINT], { clutterPower: 1 }));
  const scales = { amplitude, power: amplitude.map((a) => a * a), db: amplitude.map((a) => 20 * Math.log10(a)) };
  for (const [scale, values] of Object.entries(scales)) {
    const { kind, centres } = extractScatterers({ width: 128, height: 128, values, geometry: { scale } } as Chip);
    expect(kind).toBe('bright-points');
    expect(centres).toMatchObject([
      { x: near(POINT.x, 0.1), y: near(POINT.y, 0.1), lengthM: 0, phaseDeg: null, gammaS: null, ends: null },
    ]);
  }
});

describe('no centre is invented', () => {
  const filled = (side: number, value: number, complex = true): Chip => {
    const values = new Float32Array(side * side).fill(value);
    return { width: side, height: side, values, imaginary: complex ? values.slice() : undefined, geometry: {} };
  };

  test.each([
    [0, true],
    [0, false],
    [7, true],
    [7, false],
  ])('in a chip that is %d all over (complex: %s)', (value, complex) => {
    for (const count of [undefined, 30]) {
      expect(extractScatterers(filled(64, value, complex), count)).toMatchObject({ centres: [], explained: 0 });
    }
  });

  test('in plain speckle', () => {
    const chips = range(20).map((seed) => exactChip([], { clutterPower: 1, seed }));
    const magnitudes = chips.map((chip) => ({ ...chip, values: amplitudeOf(chip), imaginary: undefined }));
    for (const set of [chips, magnitudes]) expect(sum(set, (chip) => extractScatterers(chip).centres.length)).toBe(0);
  });

  test('in speckle that a stretch has clipped, though a clipped target is still found', () => {
    const stretched = (centres) => {
      const amplitude = amplitudeOf(exactChip(centres, { clutterPower: 1 }));
      const values = Uint8Array.from(amplitude, (value) => Math.min(92 * value, 255));
      return extractScatterers({ width: 128, height: 128, values, geometry: {} }).centres;
    };
    expect(stretched([])).toEqual([]);
    expect(stretched([POINT, LINE]).map(({ y }) => y)).toContainEqual(near(LINE.y, 1));
  });

  test.each([
    ['a constant with a border of zeros', (x) => (x < 5 ? 0 : 7)],
    ['a constant with rounding noise', (x, y) => 100 + ((x * y) % 2)],
    ['a ramp', (x) => x],
  ])('in %s', (_, level) => {
    const chip = remade(filled(64, 0), (x, y) => [level(x, y), 0]);
    expect([chip, { ...chip, imaginary: undefined }].flatMap((one) => extractScatterers(one).centres)).toEqual([]);
  });

  test('in speckle with a count, where each is marked as clutter', () => {
    const { centres } = extractScatterers(exactChip([], { clutterPower: 1 }), 5);
    expect(centres.map(({ aboveClutter }) => aboveClutter)).toEqual(Array(5).fill(false));
  });

  test.each([0, 1])('in the sidelobes of a point 60 dB up, with clutter of power %d', (clutterPower) => {
    expect(
      extractScatterers(exactChip([{ x: 60.4, y: 66.7, amplitude: 1000, phase: 0 }], { clutterPower })).centres,
    ).toHaveLength(1);
  });

  test('a tiny chip, or one with NaNs, is refused with its cause', () => {
    expect(() => extractScatterers(filled(5, 1))).toThrow(/5 × 5 pixels.*at least 16/);
    const chip = pair();
    chip.imaginary![900] = NaN;
    expect(() => extractScatterers(chip, 30)).toThrow(/NaN/);
    expect(() => extractFromCut(filled(32, NaN))).toThrow(/NaN/);
    expect(scatteringMap(chip).every((value) => value === 0)).toBe(true);
  });
});

test("the map holds the centres alone, in their places, also in a chip that was cut across a scene's edge", () => {
  const cut = remade(pair(), (x, y, read) => (x < 20 || y > 110 ? [NaN, NaN] : read(x, y)));
  expect(extractFromCut(cut).centres[0]).toMatchObject({ x: near(POINT.x, 0.1), y: near(POINT.y, 0.1) });
  const [map, clean] = [scatteringMap(cut), amplitudeOf(exactChip([POINT, LINE]))];
  expect(map.every((value, i) => Math.abs(value - clean[i]) < 2.5)).toBe(true);
  expect(map[30 * 128 + 30]).toBe(0);
});

test.skipIf(!hasData)('on real vehicles, 30 centres beat on-grid CLEAN and stay off the ground', async () => {
  const chips = await Promise.all(VEHICLE_FILES.map((name) => readChipFile(dataPath('mstar-phoenix', name))));
  const [fits, cleans] = [extractScatterers, onGridClean].map((fit) => chips.map((chip) => fit(chip, 30)));
  const [explained, baseline] = [fits, cleans].map((results) => mean(results, (one) => one.explained)!);
  expect(explained).toBeGreaterThan(0.62);
  expect(explained - baseline).toBeGreaterThan(0.08);
  const [strays, baselineStrays] = [fits, cleans].map((results) =>
    sum(results, ({ centres }, i) => onGround(chips[i], centres)),
  );
  expect(strays).toBeLessThanOrEqual(baselineStrays);
  expect(mean(chips, foundFromMagnitude)).toBeGreaterThanOrEqual(0.7);
});
