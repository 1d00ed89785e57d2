import * as fc from 'fast-check';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openRaster, readChipFile } from '../../src-main/imagery/open.ts';
import { jsonLines, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { greyPng } from '../support/image-writers.ts';
import { npyOf, phoenixOf, readBack, saved } from './formats/samples.ts';
import { IMAGES, SETS } from './fuzz/originals.ts';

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

test.each(Object.entries(IMAGES))('%s cut short anywhere is refused at open', async (_, file) => {
  const isRefused = async (lost) => {
    await expect(openRaster(saved(file.subarray(0, -lost)))).rejects.toThrow(/truncated|damaged: its HDF5/);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: 5, max: file.length - 32 }), isRefused), { numRuns: 20 });
});

test('damaged images and annotations are read or refused, under caps on time and memory', async () => {
  const fuzzer = join(import.meta.dirname, 'fuzz', 'main.ts');
  const { stdout } = await promisify(execFile)(process.execPath, [fuzzer], { timeout: 110_000 });
  // A decoder that printed anything would spoil the output of --json in the same way.
  const results = jsonLines(stdout);
  expect(results.map(({ name }) => name)).toEqual(Object.keys({ ...IMAGES, ...SETS }));
  expect(results.filter(({ runs, refused }) => refused === 0 || refused === runs)).toEqual([]);
});
