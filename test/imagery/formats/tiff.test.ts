import * as fc from 'fast-check';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { coordinateSystemOf } from '../../../src-main/imagery/geolocation/coordinate-system.ts';
import { openRaster } from '../../../src-main/imagery/open.ts';
import { writeTiff16 } from '../../support/image-writers.ts';
import { COMPRESSORS, geoKeyTags, tiffOf } from '../../support/tiff-writer.ts';
import { noise, readBack, saved, windowOf } from './samples.ts';

const row = (values, more = {}) => ({ width: values.length, height: 1, channels: [values], ...more });

test('any window of any layout holds the stored values', async () => {
  const layouts = fc.record({
    Samples: fc.constantFrom(Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Float32Array, Float64Array),
    bandCount: fc.integer({ min: 1, max: 3 }),
    complex: fc.boolean(),
    planar: fc.boolean(),
    bigEndian: fc.boolean(),
    tile: fc.constantFrom(undefined, [16, 32]),
    rowsPerStrip: fc.constantFrom(1, 5, 1000),
    compression: fc.constantFrom(...Object.keys(COMPRESSORS).map(Number)),
    predictor: fc.constantFrom(1, 2, 3),
    region: fc.record({
      x: fc.nat(17),
      y: fc.nat(17),
      width: fc.integer({ min: 1, max: 20 }),
      height: fc.integer({ min: 1, max: 24 }),
    }),
    step: fc.constantFrom(1, 2, 7, 19),
  });
  const holds = async ({ Samples, bandCount, bigEndian, region, step, ...layout }) => {
    const complex = layout.complex && Samples.name[0] !== 'U';
    const predictor = complex || layout.compression === 1 ? 1 : layout.predictor;
    const channels = Array.from({ length: bandCount * (complex ? 2 : 1) }, (_, seed) => noise(Samples, 37 * 41, seed));
    const file = tiffOf({ ...layout, width: 37, height: 41, channels, complex, predictor }, bigEndian);
    const { values, imaginary } = await readBack(file, { region, step, band: String(bandCount) });
    const expected = channels.slice(complex ? -2 : -1).map((channel) => windowOf(channel, 37, region, step));
    expect(complex ? [values, imaginary] : [values]).toEqual(expected);
  };
  await fc.assert(fc.asyncProperty(layouts, holds), { numRuns: 120 });
});

test('LZW is right through every code length and a full table', async () => {
  const values = noise(Uint8Array, 30_000);
  expect((await readBack(tiffOf(row(values, { compression: 5 })))).values).toEqual([...values]);
});

test('a BigTIFF and a big-endian file with long tables of strips are read', async () => {
  const values = noise(Uint16Array, 3 * 900);
  expect((await readBack(tiffOf({ width: 3, height: 900, rowsPerStrip: 1, channels: [values] }, true))).values).toEqual(
    [...values],
  );
  const path = saved('');
  writeTiff16(path, 3, 900, (y) => values.subarray(3 * y, 3 * y + 3));
  const raster = await openRaster(path);
  expect((await raster.read({ x: 0, y: 0, width: 3, height: 900 })).values).toEqual(values);
  await raster.close();
});

test.each([
  [Float32Array, '-3.4e38\0', -3.4e38],
  [Float32Array, '-3.40282e+38\0', -3.4028234663852886e38],
  [Float32Array, '-9999.9', -9999.9],
  [Float32Array, '-inf\0', -Infinity],
  [Float32Array, 'nan\0', NaN],
  [Float64Array, '-1.7976931348623157e+308\0', -Number.MAX_VALUE],
  [Uint16Array, '65535\0', 65535],
])('nodata %o %s is NaN beside a valid zero', async (Samples, text, value) => {
  expect((await readBack(tiffOf(row(Samples.of(value, 0, 5), { tags: { 42113: text } })))).values).toEqual([NaN, 0, 5]);
});

test('a complex pixel with one part at the nodata value is valid', async () => {
  const channels = [Int16Array.of(0, 0), Int16Array.of(0, 4)];
  const read = await readBack(tiffOf({ width: 2, height: 1, channels, complex: true, tags: { 42113: '0' } }));
  expect(read).toMatchObject({ values: [NaN, 0], imaginary: [NaN, 4] });
});

test('a mask marks pixels as missing', async () => {
  const mask = row(Uint8Array.of(0b1010_0000), { tags: { 254: 4, 256: 3, 258: 1, 262: 4 } });
  expect((await readBack(tiffOf([row(Uint8Array.of(5, 6, 0)), mask]))).values).toEqual([5, NaN, 0]);
});

test('an overview in a compression that is not read is passed over', async () => {
  const file = tiffOf([row(Uint8Array.of(5, 6)), row(Uint8Array.of(9), { tags: { 254: 1, 259: 50001 } })]);
  expect(await readBack(file, { step: 2 })).toMatchObject({ values: [5], hasOverviews: false });
});

test("a band's unit gives its scale", async () => {
  const tags = { 42112: '<GDALMetadata><Item name="UNITTYPE" sample="0">dB</Item></GDALMetadata>' };
  expect((await readBack(tiffOf(row(Uint8Array.of(40), { tags })))).geometry.scale).toBe('db');
});

test('unwritten blocks are nodata, or else zero', async () => {
  const sparse = { width: 1, height: 2, rowsPerStrip: 1, channels: [Uint8Array.of(5, 6)], absent: [0] };
  expect((await readBack(tiffOf(sparse))).values).toEqual([0, 6]);
  expect((await readBack(tiffOf({ ...sparse, tags: { 42113: '255' } }))).values).toEqual([NaN, 6]);
});

test('palettes, WhiteIsZero and packed bits give grey levels', async () => {
  const palette = new Uint16Array(768).map((_, i) => (255 - (i % 256)) * 257);
  for (const tags of [{ 262: 3, 320: palette }, { 262: 0 }]) {
    expect((await readBack(tiffOf(row(Uint8Array.of(0, 55), { tags })))).values).toEqual([255, 200]);
  }
  const packed = row(Uint8Array.of(0xab, 0xc1, 0x23), { tags: { 256: 2, 258: 12 } });
  expect((await readBack(tiffOf(packed))).values).toEqual([0xabc, 0x123]);
});

test('two bands are I and Q only where the file or the user says so', async () => {
  const file = (...names) => {
    const items = names.map((name, band) => `<Item name="DESCRIPTION" sample="${band}">${name}</Item>`);
    const tags = { 42112: `<GDALMetadata>${items.join('')}</GDALMetadata>` };
    return tiffOf({ width: 1, height: 1, channels: [Float32Array.of(3), Float32Array.of(4)], tags });
  };
  expect(await readBack(file('VV', 'VH'), { band: 'vh' })).toMatchObject({
    complex: false,
    bands: ['VV', 'VH'],
    values: [4],
  });
  expect(await readBack(file(), { band: 'iq' })).toMatchObject({ complex: true, values: [3], imaginary: [4] });
  expect(await readBack(file('q_VV', 'i_VV'))).toMatchObject({ band: 'VV', values: [4], imaginary: [3] });
  for (const names of [
    ['Re', 'Im'],
    ['I (real)', 'Q (imaginary)'],
    ['In-phase', 'Quadrature'],
  ]) {
    expect(await readBack(file(...names))).toMatchObject({ values: [3], imaginary: [4] });
  }
  await expect(readBack(file('VV', 'VH'), { band: 'HH' })).rejects.toThrow('it offers VV, VH');
});

test('an overview serves steps that its factor divides, and a mask never does', async () => {
  const level = (side, value, subfile) => ({
    width: side,
    height: side,
    channels: [new Uint8Array(side ** 2).fill(value)],
    tags: { 254: subfile },
  });
  const file = tiffOf([level(9, 1, 0), level(9, 7, 4), level(4, 7, 5), level(4, 2, 1)]);
  expect((await readBack(file, { step: 2 })).values).toEqual(Array(25).fill(2));
  expect((await readBack(file, { step: 3 })).values).toEqual(Array(9).fill(1));
});

test.each([
  [{ 256: 200_000, 257: 200_000 }, 'strips are too few'],
  [{ 256: 200_000, 257: 200_000, 278: 200_000 }, 'strips are too short'],
  [{ 256: 200_000, 257: 200_000, 278: 200_000, 259: 8 }, 'too large'],
  [{ 256: 4e9 }, 'a side must be'],
  [{ 277: 60_000 }, '60000 bands'],
  [{ 259: 34712 }, 'JPEG 2000'],
  [{ 266: 2 }, 'bits in reverse'],
])('%o is refused at open', async (tags, reason) => {
  await expect(openRaster(saved(tiffOf(row(new Uint8Array(9), { tags }))))).rejects.toThrow(reason);
});

test('a block that inflates past its declared size is refused', async () => {
  const bomb = row(new Uint8Array(deflateSync(Buffer.alloc(1e6))), { tags: { 259: 8 } });
  await expect(readBack(tiffOf(bomb))).rejects.toThrow('damaged');
});

describe('positions', () => {
  const mapped = (keys, x, y, size = 10) =>
    readBack(
      tiffOf(
        row(new Uint8Array(2), {
          tags: {
            33550: Float64Array.of(size, size, 0),
            33922: Float64Array.of(0, 0, 0, x, y, 0),
            ...geoKeyTags(keys),
          },
        }),
      ),
    );
  const near = (lon, lat) => ({ lon: expect.closeTo(lon, 4), lat: expect.closeTo(lat, 4) });
  const polar = { 2048: 4326, 3072: 32767, 3074: 32767, 3075: 15, 3076: 9001, 3081: [71], 3095: [-39] };

  // The answers are those of PROJ.
  test.each([
    ['UTM', { 3072: 32633 }, 500_000, 0, 15, 0],
    ['UTM beside its geographic system', { 2048: 4326, 3072: 32733 }, 500_000, 1e7, 15, 0],
    ['web Mercator', { 3072: 3857 }, 2226389.816, 8399737.89, 20, 60],
    ['a national grid on its own datum', { 3072: 27700 }, 468748.56, 233978.34, -1, 52],
    ['a grid in feet', { 3072: 2263, 3076: 9003 }, 984250.0, 194305.34, -74, 40.7],
    ['user-defined polar stereographic', polar, 256362.18, -1618607.1, -30, 75],
    ['a recent grid in feet', { 3072: 8534 }, 15465843.74, 336490.46, -99.318, 37.674],
    ['oblique Mercator', { 3072: 3375 }, 349509.04, 420871.37, 101.14, 3.802],
    ['a grid that counts west and south', { 3072: 2053 }, 19744.87, 3172711.12, 28.798, -28.67],
    ['longitudes past 180', { 1024: 2, 2048: 4326 }, 190, 10, -170, 10],
  ])('%s', async (_, keys, x, y, lon, lat) => {
    expect((await mapped({ 1024: 1, ...keys }, x, y, 1e-3)).locate(0, 0)).toEqual(near(lon, lat));
  });

  test("ArcGIS's own text defines a system that the keys do not", async () => {
    const citation =
      'ESRI PE String = PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",' +
      'SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],' +
      'PROJECTION["Mercator_Auxiliary_Sphere"],PARAMETER["Central_Meridian",0.0],UNIT["Meter",1.0]]';
    const system = await coordinateSystemOf({ GTModelTypeGeoKey: 32767, PCSCitationGeoKey: citation });
    expect(system.toLonLat(2226389.816, 8399737.89)).toEqual(near(20, 60));
  });

  test('PixelIsPoint ties the centre of a pixel', async () => {
    expect((await mapped({ 1024: 2, 1025: 2, 2048: 4326 }, 10, 20, 0.1)).locate(0.5, 0.5)).toEqual(near(10, 20));
  });

  test('spacing is in true metres, not those of the map', async () => {
    const { geometry } = await mapped({ 1024: 1, 3072: 3857 }, 0, 8399737.89);
    expect(geometry).toEqual({ plane: 'ground', spacingM: { x: expect.closeTo(5, 1), y: expect.closeTo(5, 1) } });
  });

  test('an identity transform or an unknown system gives no position', async () => {
    expect((await mapped({ 1024: 2, 2048: 4326 }, 0, 0, 1)).locate).toBeUndefined();
    expect((await mapped({ 1024: 1, 3072: 1 }, 5, 5)).locate).toBeUndefined();
  });
});
