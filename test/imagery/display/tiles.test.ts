import { range, sum } from 'd3-array';
import { existsSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { markComplete, overviewFolder } from '../../../src-main/imagery/display/overview-cache.ts';
import { chunksOf, refine, sketch } from '../../../src-main/imagery/display/overviews.ts';
import { tileOf } from '../../../src-main/imagery/display/tiles.ts';
import { amplitudesOfCodes, TILE_PX, topLevelOf } from '../../../src-preload/shared/display.ts';
import { speckledScene } from '../../detection/scenes.ts';
import { scratchFolder } from '../../support/data.ts';
import { rasterOf } from './raster.ts';

// Its sides are multiples of no tile, chunk or level. It has a bright target, and a slanting border of nodata.
const scene = speckledScene(2309, 1931, [[700, 900, 704, 904, 300]], {
  levelAt: (x, y) => (x + y < 300 ? NaN : 20 + x / 4 + y),
});

/** The root of the mean power of the scene's pixels under one of a level. */
function expectedAt(level, column, row) {
  const side = 2 ** level;
  const powers = range(row * side, Math.min((row + 1) * side, scene.height))
    .flatMap((y) =>
      range(column * side, Math.min((column + 1) * side, scene.width)).map(
        (x) => scene.values[y * scene.width + x] ** 2,
      ),
    )
    .filter(Number.isFinite);
  return Math.sqrt(sum(powers) / powers.length);
}

/** In dB, at pixels all over the last and first tiles of a level. Nodata on one side alone is an infinite error. */
async function errorsAt(raster, level, overviews?) {
  const last = (extent) => Math.floor((extent - 1) / (TILE_PX * 2 ** level));
  const errors = [];
  for (const [column, row] of [
    [0, 0],
    [last(scene.width), last(scene.height)],
  ]) {
    const tile = amplitudesOfCodes(await tileOf(raster, { level, column, row }, overviews));
    for (let i = 0; i < tile.length; i += 97) {
      const [x, y] = [column * TILE_PX + (i % TILE_PX), row * TILE_PX + Math.floor(i / TILE_PX)];
      const outside = x * 2 ** level >= scene.width || y * 2 ** level >= scene.height;
      // A level that is averaged from another weighs a partly filled pixel of that one as a whole one.
      const partial =
        (x + 1) * 2 ** level > scene.width ||
        (y + 1) * 2 ** level > scene.height ||
        Math.abs((x + y + 1) * 2 ** level - 300) <= 2 ** level;
      if (partial && !outside && level > 2) continue;
      const expected = outside ? NaN : expectedAt(level, x, y);
      if (Number.isNaN(expected) && Number.isNaN(tile[i])) continue;
      const error = Math.abs(20 * Math.log10(tile[i] / expected));
      errors.push(Number.isNaN(error) ? Infinity : error);
    }
  }
  expect(errors.length).toBeGreaterThan(100);
  return errors;
}

describe.each([
  ['strips', { width: scene.width, height: 1 }],
  ['tiles', { width: 256, height: 256 }],
])('a scene in %s', (_, block) => {
  const raster = rasterOf(scene, { block });

  test('is covered once by its chunks', () => {
    const chunks = chunksOf(raster.info);
    expect(chunks.length).toBeGreaterThan(1);
    expect(sum(chunks, ({ width, height }) => width * height)).toBe(scene.width * scene.height);
  });

  test('is roughly right once sketched, and the mean power at every level once refined', async () => {
    const folder = scratchFolder();
    await sketch(raster, folder);
    for (const level of [2, 4]) {
      const rough = (await errorsAt(raster, level, { folder, refinedRows: 0 })).toSorted((a, b) => a - b);
      expect(rough[rough.length >> 1]).toBeLessThan(level === 2 ? 5 : 1);
    }

    for (const chunk of chunksOf(raster.info)) await refine(raster, folder, chunk);
    for (const level of range(topLevelOf(scene) + 1)) {
      expect(Math.max(...(await errorsAt(raster, level, { folder, refinedRows: scene.height })))).toBeLessThan(0.04);
    }
  });
});

test('with no overviews, tiles are averaged from the scene, and one past its edge is nodata', async () => {
  const raster = rasterOf(scene);
  expect(Math.max(...(await errorsAt(raster, 3)))).toBeLessThan(0.02);
  expect(amplitudesOfCodes(await tileOf(raster, { level: 0, column: 10, row: 0 })).every(Number.isNaN)).toBe(true);
});

test('the cache is private, offers only finished overviews, and drops those used longest ago', () => {
  const fill = (key, ageS) => {
    const { folder } = overviewFolder(key);
    writeFileSync(join(folder, 'level-2'), Buffer.alloc(1000));
    markComplete(folder, 2500);
    utimesSync(folder, Date.now() / 1000 - ageS, Date.now() / 1000 - ageS);
    return folder;
  };
  const unfinished = overviewFolder('a');
  expect(overviewFolder('a')).toMatchObject({ complete: false });
  if (process.platform !== 'win32') expect(statSync(dirname(unfinished.folder)).mode & 0o077).toBe(0);

  const [b, c] = [fill('b', 300), fill('c', 200)];
  expect(overviewFolder('b')).toEqual({ folder: b, complete: true });
  expect([b, c, fill('d', 0)].map(existsSync)).toEqual([true, false, true]);
});
