import { randomLcg, randomNormal } from 'd3-random';
import * as fc from 'fast-check';
import { closeSync, globSync, openSync, readFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectImage } from '../../src-main/imagery/inspect.ts';
import { openRaster, readChipFile, UnreadableImage } from '../../src-main/imagery/open.ts';
import { jsonLines, runCli } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import { greyPng } from '../support/image-writers.ts';
import { geoKeyTags, tiffOf } from '../support/tiff-writer.ts';
import { encodedAs, mat5Of, nitfOf, noise, npyOf, phoenixOf, readBack, saved } from './formats/samples.ts';

test.each([
  [saved(''), 'the file is empty'],
  [saved('<html>Not found</html>'), 'it looks like text'],
  [saved('%PDF-1.7'), 'a PDF document'],
  [saved('PK\x03\x04'), 'a ZIP'],
  [scratchFolder(), 'a folder'],
  [join(scratchFolder(), 'absent.tif'), 'no such file'],
  [saved(greyPng({ width: 1025, height: 1, values: new Uint8Array(1025) })), 'it is a scene'],
])('a refusal names the file and the cause (%#)', async (path, reason) => {
  const refusal = { path, reason: expect.stringContaining(reason), message: expect.stringContaining(path) };
  await expect(readChipFile(path)).rejects.toMatchObject(refusal);
});

test('the user fills in only what the file leaves unsaid', async () => {
  const planes = { magnitudes: Float32Array.of(1), phases: Float32Array.of(0) };
  const file = phoenixOf({ width: 1, height: 1, ...planes, fields: 'MeasuredDepression= 15\nRangePixelSpacing= 0' });
  const { geometry } = await readBack(file, { geometry: { depressionDeg: 40, spacingM: { x: 1, y: 2 } } });
  expect(geometry).toMatchObject({ depressionDeg: 15, spacingM: { x: 1, y: 2 } });
});

test.each([
  ['decibels', (normal) => 5 * normal - 15, 'db'],
  ['amplitudes among undeclared fill', (normal) => (normal < 0 ? -9999 : normal), undefined],
  ['powers less their noise', (normal) => normal ** 2 - 1, undefined],
  ['one part of a complex image', (normal) => 20 * normal, undefined],
])('the scale of %s', async (_, valueOf, scale) => {
  const normal = randomNormal.source(randomLcg(0.5))();
  const file = npyOf(
    '<f4',
    [40, 40],
    Float32Array.from({ length: 1600 }, () => valueOf(normal())),
  );
  expect((await readBack(file)).geometry.scale).toBe(scale);
  expect((await readBack(file, { geometry: { scale: 'power' } })).geometry.scale).toBe('power');
});

test('inspect prints stored values, and goes on past a bad file', async () => {
  const [bad, good] = [saved(''), saved(npyOf('<c8', [1, 2], Float32Array.of(3, 4, NaN, 0)))];
  const { status, stdout, stderr } = await runCli('inspect', bad, good, '--pixel', '0,0', '--pixel', '1,0', '--json');
  const pixels = [
    { x: 0, y: 0, re: 3, im: 4 },
    { x: 1, y: 0, nodata: true },
  ];
  expect(jsonLines(stdout)).toMatchObject([{ format: 'npy', width: 2, height: 1, complex: true, pixels }]);
  expect([status, stderr]).toEqual([1, `${bad}: the file is empty\n`]);
  expect((await runCli('inspect', good)).stdout).toMatch(/Size +2 x 1, complex/);
});

const image = { width: 12, height: 10, values: noise(Uint8Array, 120) };
const channels = [noise(Int16Array, 120, 1), noise(Int16Array, 120, 2)];
const matrix = { shape: [10, 12], parts: channels };
const position = {
  33922: Float64Array.of(0, 0, 0, 5, 50, 0, 9, 0, 0, 6, 50, 0, 0, 9, 0, 5, 49, 0),
  ...geoKeyTags({ 1024: 2, 2048: 4326 }),
};

describe.each(
  Object.entries({
    jpeg: encodedAs('jpeg', image),
    bmp: encodedAs('bmp', image),
    png: greyPng(image),
    phoenix: phoenixOf({ ...image, magnitudes: noise(Float32Array, 120), phases: noise(Float32Array, 120) }),
    'plain TIFF': tiffOf({ ...image, channels, complex: true, rowsPerStrip: 3, tags: position }),
    'LZW TIFF': tiffOf({ ...image, channels, compression: 5, predictor: 2, tile: [16, 16] }, true),
    npy: npyOf('<i2', [10, 12], channels[0]),
    'plain MAT': mat5Of({ scene: { fields: { matrix } } }),
    'compressed MAT': mat5Of({ matrix }, { compressed: true }),
    nitf: nitfOf(
      [{ ...image, type: 'SI', channels, roles: ['I', 'Q'] }],
      '<SICD><ImageData><NumRows>10</NumRows></ImageData></SICD>',
    ),
  }),
)('%s', (_, file) => {
  test('cut short anywhere, it is refused at open', async () => {
    const refused = (lost) => expect(openRaster(saved(file.subarray(0, -lost)))).rejects.toThrow('truncated');
    await fc.assert(fc.asyncProperty(fc.integer({ min: 5, max: file.length - 24 }), refused));
  });

  test('with any bytes changed, it is read or refused', async () => {
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat(file.length - 1)), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const survives = async (changes) => {
      const bytes = Buffer.from(file);
      for (const [at, value] of changes) bytes[at] = value;
      await readChipFile(saved(bytes)).catch((error) => expect(error).toBeInstanceOf(UnreadableImage));
    };
    await fc.assert(fc.asyncProperty(edits, survives), { numRuns: 200 });
    expect(process.memoryUsage().rss).toBeLessThan(2 ** 30);
  });
});

describe.skipIf(!hasData)('real files', () => {
  const lists = globSync(
    ['mstar-phoenix', 'formats/{made,real}', 'formats/made/beyond-4gib'].map((folder) =>
      dataPath(folder, 'expected.json'),
    ),
  );
  const cases = lists.flatMap((list) =>
    Object.entries(JSON.parse(readFileSync(list, 'utf8'))).map(([name, expected]) => ({
      name,
      folder: dirname(list),
      expected,
    })),
  );

  function joined(folder, parts) {
    const path = saved('');
    const file = openSync(path, 'w');
    for (const part of parts) writeSync(file, readFileSync(join(folder, part.file)), { position: part.offset });
    closeSync(file);
    return path;
  }

  test.each(cases)('$name', async ({ name, folder, expected }) => {
    const { refuse, parts, width, height, complex, pixels = [], geo = [] } = expected;
    const path = parts ? joined(folder, parts) : join(folder, name);
    if (refuse) return expect(openRaster(path)).rejects.toThrow(name);
    const found = await inspectImage(path, [...pixels, ...geo]);
    expect(found).toMatchObject({ width, height, complex });
    for (const [index, { value, re, im, nodata, tolerance }] of pixels.entries()) {
      const pixel = found.pixels[index];
      expect(pixel.nodata).toBe(nodata);
      const error = re === undefined ? Math.abs(pixel.value - value) : Math.hypot(pixel.re - re, pixel.im - im);
      if (!nodata) expect(error).toBeLessThanOrEqual(tolerance ?? 1e-5 * Math.hypot(value ?? re, im ?? 0));
    }
    for (const [index, { lon, lat, toleranceM }] of geo.entries()) {
      const pixel = found.pixels[pixels.length + index];
      const errorDeg = Math.hypot((pixel.lon - lon) * Math.cos((lat * Math.PI) / 180), pixel.lat - lat);
      expect(errorDeg * 111_320).toBeLessThanOrEqual(toleranceM);
    }
  });
});
