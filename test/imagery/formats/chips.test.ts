import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openRaster } from '../../../src-main/imagery/open.ts';
import { greyPng, pngChunk, pngOf } from '../../support/image-writers.ts';
import { planOf, treeOf } from '../datasets/tree.ts';
import { encodedAs, noise, phoenixOf, readBack, saved } from './samples.ts';

const chip = { width: 21, height: 19, values: noise(Uint8Array, 21 * 19) };
const rows = (...bytes) => bytes.map((row) => Buffer.from(row));

test.each([
  ['16 bits', { depth: 16, rows: rows([1, 2, 255, 3]) }, [258, 65283]],
  ['alpha', { colourType: 4, rows: rows([9, 0, 7, 128]) }, [9, 7]],
  ['colour', { colourType: 6, rows: rows([9, 9, 9, 1, 255, 0, 0, 255]) }, [9, 76]],
  [
    'a palette',
    { colourType: 3, depth: 1, rows: rows([0x80]), chunks: [pngChunk('PLTE', Buffer.of(5, 5, 5, 9, 9, 9))] },
    [9, 5],
  ],
  ['interlaced low bits', { depth: 2, interlaced: true, rows: rows([0x40], [0xc0]) }, [85, 255]],
])('a PNG with %s gives grey levels', async (_, png, expected) => {
  expect((await readBack(pngOf({ width: 2, height: 1, ...png }))).values).toEqual(expected);
});

test('a PNG that is short of rows, corrupt or a bomb is refused', async () => {
  await expect(readBack(pngOf({ width: 2, height: 2, rows: rows([1, 2]) }))).rejects.toThrow('damaged');
  await expect(readBack(greyPng(chip).fill(0, 100, 104))).rejects.toThrow('damaged');
  await expect(openRaster(saved(pngOf({ width: 9e4, height: 9e4, rows: [] })))).rejects.toThrow('too large');
});

test('a colour profile is never inflated', async () => {
  const profile = pngChunk('iCCP', Buffer.concat([Buffer.from('a\0\0'), deflateSync(Buffer.alloc(2e8), { level: 1 })]));
  const before = process.resourceUsage().maxRSS;
  expect((await readBack(pngOf({ width: 2, height: 1, rows: rows([1, 2]), chunks: [profile] }))).values).toEqual([
    1, 2,
  ]);
  expect(process.resourceUsage().maxRSS - before).toBeLessThan(100_000);
});

test('a BMP may run from the top down, and misstate its length', async () => {
  const bmp = encodedAs('bmp', { width: 1, height: 2, values: [5, 6] }).fill(0, 2, 6);
  bmp.writeInt32LE(-2, 22);
  expect((await readBack(bmp)).values).toEqual([6, 5]);
});

test('BMP is exact, and JPEG nearly so, even with bytes after its end', async () => {
  expect((await readBack(encodedAs('bmp', chip))).values).toEqual([...chip.values]);
  const { values } = await readBack(Buffer.concat([encodedAs('jpeg', chip), Buffer.of(0xff, 0xda, 0)]));
  expect(Math.max(...values.map((value, i) => Math.abs(value - chip.values[i])))).toBeLessThanOrEqual(2);
});

test('a JPEG with data missing, or that overstates its size, is refused and not padded', async () => {
  const jpeg = encodedAs('jpeg', chip);
  await expect(readBack(Buffer.concat([jpeg.subarray(0, -200), jpeg.subarray(-2)]))).rejects.toThrow('damaged');
  const sizeAt = jpeg.indexOf(Buffer.of(0xff, 0xc0)) + 5;
  await expect(readBack(Buffer.from(jpeg).fill(0xf0, sizeAt, sizeAt + 4))).rejects.toThrow('too large');
  await expect(readBack(Buffer.from(jpeg).fill(0x10, sizeAt, sizeAt + 4))).rejects.toThrow('cannot hold');
});

test('spare bytes between segments, and padding after the scan, leave a JPEG as it is', async () => {
  const jpeg = encodedAs('jpeg', chip);
  const inserted = (at, bytes) => Buffer.concat([jpeg.subarray(0, at), Buffer.from(bytes), jpeg.subarray(at)]);
  const [tables, { values }] = [jpeg.indexOf(Buffer.of(0xff, 0xdb)), await readBack(jpeg)];
  for (const bytes of [inserted(tables, [0, 7, 0xff, 0]), inserted(-2, Array(40).fill(0))])
    expect((await readBack(bytes)).values).toEqual(values);
});

/** Big-endian, with one entry. */
const exifOf = (orientation) => Buffer.from(`4d4d002a000000080001011200030000000100${'0' + orientation}0000`, 'hex');

// As the EXIF standard says where the stored first row and first column lie.
test.each([
  [2, [3, 2, 1, 6, 5, 4]],
  [3, [6, 5, 4, 3, 2, 1]],
  [4, [4, 5, 6, 1, 2, 3]],
  [5, [1, 4, 2, 5, 3, 6]],
  [6, [4, 1, 5, 2, 6, 3]],
  [7, [6, 3, 5, 2, 4, 1]],
  [8, [3, 6, 2, 5, 1, 4]],
])('a picture is turned as EXIF orientation %i says', async (orientation, expected) => {
  const chunks = [pngChunk('eXIf', exifOf(orientation))];
  const png = pngOf({ width: 3, height: 2, rows: rows([1, 2, 3], [4, 5, 6]), chunks });
  expect((await readBack(png)).values).toEqual(expected);
});

test('boxes meet their targets on a turned JPEG, whether their tool turned it or not', async () => {
  const jpeg = encodedAs('jpeg', { width: 40, height: 20, values: noise(Uint8Array, 800) });
  const segment = Buffer.concat([Buffer.from('\xff\xe1\0\x1eExif\0\0', 'latin1'), exifOf(6)]);
  const turned = Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]);
  for (const [imageWidth, imageHeight, from, to] of [
    [20, 40, [15, 0], [20, 10]],
    [40, 20, [0, 0], [10, 5]],
  ]) {
    const shapes = [{ label: 'ship', shape_type: 'rectangle', points: [from, to] }];
    const { items } = await planOf(
      treeOf({ 'a.jpg': turned, 'a.json': JSON.stringify({ imageWidth, imageHeight, shapes }) }),
    );
    expect(items[0].objects[0].box).toEqual([15, 0, 20, 10]);
  }
});

test('a Phoenix chip is complex, with its geometry, after any native header', async () => {
  const fields =
    'RadarPosition= left\r\nRangePixelSpacing= 0.2\nCrossRangePixelSpacing= 0.3\nMeasuredDepression= 15.5\nBandwidth=  591 MHz';
  const file = phoenixOf({
    width: 2,
    height: 1,
    magnitudes: Float32Array.of(2, 3),
    phases: Float32Array.of(0, Math.PI / 2),
    native: 13,
    fields,
  });
  expect(await readBack(file)).toMatchObject({
    values: [2, expect.closeTo(0)],
    imaginary: [0, 3],
    geometry: { rangeDirection: 'right', spacingM: { x: 0.2, y: 0.3 }, depressionDeg: 15.5 },
    radar: { bandwidthHz: 591e6 },
  });
  await expect(readBack(file.subarray(0, -8))).rejects.toThrow('truncated');
});

test('a Phoenix clutter scene has 16-bit magnitudes', async () => {
  const file = phoenixOf({
    width: 2,
    height: 1,
    magnitudes: Uint16Array.of(40_000, 3),
    phases: Uint16Array.of(0, 2048),
  });
  expect((await readBack(file)).values).toEqual([40_000, -3]);
});
