import { expect, test } from 'vitest';
import { mat5Of, mat73Of, npyOf, readBack } from './samples.ts';

const byRow = [1, 2, 3, 4, 5, 6];
const byColumn = [1, 4, 2, 5, 3, 6];
const image = { width: 3, height: 2, values: byRow };
const negated = byRow.map((value) => -value);
const pairs = (values) => values.flatMap((value) => [value, -value]);

test.each([
  ['<u2', [2, 3], Uint16Array.from(byRow), false],
  ['>f8', [2, 3], Float64Array.from(byColumn), true],
  ['<i8', [1, 2, 3, 1], BigInt64Array.from(byRow, BigInt), false],
  ['<f2', [2, 3], Float16Array.from(byRow), false],
  ['>c8', [2, 3], Float32Array.from(pairs(byRow)), false],
  ['<c16', [2, 3], Float64Array.from(pairs(byColumn)), true],
])('.npy of %s in shape %o', async (descr, shape, values, fortran) => {
  const imaginary = descr[1] === 'c' ? negated : undefined;
  expect(await readBack(npyOf(descr, shape, values, fortran))).toMatchObject({ ...image, imaginary });
});

test('.npy records are complex only where their fields say so', async () => {
  const records = (first, second) =>
    npyOf(`[('${first}', '<i2'), ('${second}', '<i2')]`, [2, 3], Int16Array.from(pairs(byRow)));
  expect(await readBack(records('real', 'imag'))).toMatchObject({ ...image, imaginary: negated });
  expect(await readBack(records('r', 'i'))).toMatchObject({ ...image, imaginary: negated });
  await expect(readBack(records('size', 'phase'))).rejects.toThrow('plain numbers');
});

test('the short axis of three holds bands, first or last', async () => {
  const values = Uint8Array.from({ length: 24 }, (_, index) => index);
  const options = { band: '2', region: { x: 1, y: 2, width: 2, height: 1 } };
  expect((await readBack(npyOf('|u1', [2, 3, 4], values), options)).values).toEqual([21, 22]);
  expect((await readBack(npyOf('|u1', [3, 4, 2], values), options)).values).toEqual([19, 21]);
  expect((await readBack(npyOf('|u1', [3, 4, 2], values, true), options)).values).toEqual([17, 20]);
});

test.each([
  ['|O', [2, 3], 'plain numbers'],
  ['|u1', [6], 'is not an image'],
  ['|u1', [500, 128, 128], '500 bands or stacked images'],
  ['|u1', [200_000, 200_000], 'truncated'],
])('.npy of %s in shape %o is refused', async (descr, shape, reason) => {
  await expect(readBack(npyOf(descr, shape, new Uint8Array(6)))).rejects.toThrow(reason);
});

// MATLAB stores each part in the smallest type that holds it.
const complex = { shape: [2, 3], parts: [Uint8Array.from(byColumn), Int16Array.from(byColumn, (value) => -value)] };

test.each([{}, { compressed: true }, { bigEndian: true }])("MAT v5 %o with SAMPLE's names", async (layout) => {
  const larger = { shape: [9, 9], parts: [new Uint8Array(81)] };
  const geometry = { elevation: 16, range_pixel_spacing: 0.2, xrange_pixel_spacing: 0.21, center_freq: 9.6e9 };
  expect(await readBack(mat5Of({ larger, complex_img: complex, ...geometry }, layout))).toMatchObject({
    ...image,
    imaginary: negated,
    geometry: { depressionDeg: 16, spacingM: { x: 0.21, y: 0.2 } },
    radar: { centreFrequencyHz: 9.6e9 },
  });
});

test('the largest matrix is the image, even in a struct, and its like are bands', async () => {
  const mask = { shape: [2, 3], parts: [new Uint8Array(6)] };
  const file = mat5Of({ mask, scene: { fields: { count: 1, pixels: complex } } }, { compressed: true });
  expect(await readBack(file)).toMatchObject({ ...image, bands: ['scene.pixels', 'mask'] });
  await expect(readBack(mat5Of({ count: 1 }))).rejects.toThrow('no numeric matrix');
  await expect(readBack(mat5Of({ huge: { ...mask, shape: [9e4, 9e4] } }))).rejects.toThrow('too little data');
});

test('a logical mask is not the image, and variables I and Q are one', async () => {
  const [I, Q] = complex.parts.map((part) => ({ shape: [2, 3], parts: [part] }));
  const mask = { shape: [9, 9], parts: [new Uint8Array(81)], logical: true };
  expect(await readBack(mat5Of({ mask, Q, I }))).toMatchObject({ ...image, imaginary: negated });
});

test("MAT v7.3 is read by window in MATLAB's orientation", async () => {
  const file = await mat73Of([
    { name: 'pixels', data: Float64Array.from(byColumn), shape: [3, 2], chunks: [2, 2], compression: 'gzip' },
    { name: 'elevation', data: Float64Array.of(30), shape: [1, 1] },
  ]);
  expect(await readBack(file)).toMatchObject({ ...image, geometry: { depressionDeg: 30 } });
  expect((await readBack(file, { region: { x: 0, y: 1, width: 3, height: 1 }, step: 2 })).values).toEqual([4, 6]);
  await expect(readBack(file.subarray(0, 2000))).rejects.toThrow('truncated');
});
