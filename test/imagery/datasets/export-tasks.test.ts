import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeChipFiles } from '../../../src-main/imagery/datasets/export-tasks.ts';
import { readChipFile } from '../../../src-main/imagery/open.ts';
import { scratchFolder } from '../../support/data.ts';

test.each([
  ['png', { values: Uint16Array.of(0, 300, 2, 3) }],
  ['npy', { values: Float32Array.of(0, NaN, 2, 3) }],
  ['npy', { values: Float32Array.of(0, NaN, 2, 3), imaginary: Float32Array.of(1, NaN, 0.5, -3) }],
])('a chip that is exported as %s comes back whole (%#)', async (extension, pixels) => {
  const geometry = {
    scale: 'amplitude',
    spacingM: { x: 0.2, y: 0.3 },
    depressionDeg: 40,
    rangeDirection: 125.5,
    plane: 'ground',
  };
  const origins = {
    scale: 'stated',
    spacingM: 'derived',
    depressionDeg: 'given',
    rangeDirection: 'estimated',
    plane: 'stated',
  };
  const chip = { width: 2, height: 2, ...pixels, geometry, origins, radar: { centreFrequencyHz: 9.6e9, phaseSign: 1 } };
  const folder = scratchFolder();
  writeChipFiles([{ stem: join(folder, 'a'), pixels: chip }]);
  expect(readdirSync(folder)).toEqual([`a.${extension}`]);
  expect(await readChipFile(join(folder, `a.${extension}`))).toEqual({
    ...chip,
    origins: { ...origins, depressionDeg: 'derived' },
  });
});
