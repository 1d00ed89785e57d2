// Files with right answers from GDAL, sarpy, SciPy, h5py and NumPy, and three public data sets.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectImage } from '../../src-main/imagery/inspect.ts';
import { cliJson, jsonLines, runCli } from '../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';

const answersIn = (folder) => (hasData ? JSON.parse(readFileSync(dataPath(folder, 'expected.json'), 'utf8')) : {});
const newProject = () => ['--project', join(scratchFolder(), 'test.trihedral')];

/** A sparse file, from parts that each lie at an offset. */
function joined(folder, name, parts) {
  const path = join(scratchFolder(), name);
  const file = openSync(path, 'w');
  for (const part of parts) writeSync(file, readFileSync(dataPath(folder, part.file)), { position: part.offset });
  closeSync(file);
  return path;
}

const files = ['mstar-phoenix', 'formats/made', 'formats/real', 'formats/made/beyond-4gib'].flatMap((folder) =>
  Object.entries(answersIn(folder)).map(([name, { parts, ...expected }]) => ({
    name,
    path: parts ? joined(folder, name, parts) : dataPath(folder, name),
    ...expected,
  })),
);
const paths = files.map(({ path }) => path);
const sound = files.filter(({ refuse }) => !refuse);
const refusals = files
  .filter(({ refuse }) => refuse)
  .map(({ path, refuse }) => ({ path, reason: expect.stringMatching(/truncated|empty|text|strips/.exec(refuse)[0]) }));

describe.skipIf(!hasData)('real files', () => {
  test('the values and positions of their pixels', async () => {
    for (const { name, path, pixels = [], geo = [] } of sound) {
      const found = (await inspectImage(path, [...pixels, ...geo])).pixels;
      for (const [index, { value, re, im, nodata, tolerance }] of pixels.entries()) {
        const pixel = found[index];
        expect(pixel.nodata, name).toBe(nodata);
        const error = re === undefined ? Math.abs(pixel.value - value) : Math.hypot(pixel.re - re, pixel.im - im);
        if (!nodata) expect(error, name).toBeLessThanOrEqual(tolerance ?? 1e-5 * Math.hypot(value ?? re, im ?? 0));
      }
      for (const [index, { lon, lat, toleranceM }] of geo.entries()) {
        const pixel = found[pixels.length + index];
        const errorDeg = Math.hypot((pixel.lon - lon) * Math.cos((lat * Math.PI) / 180), pixel.lat - lat);
        expect(errorDeg * 111_320, name).toBeLessThanOrEqual(toleranceM);
      }
    }
  });

  test('inspect describes each, or names it and its fault', async () => {
    const { status, stdout, stderr } = await runCli('inspect', ...paths, '--json');
    expect(jsonLines(stdout)).toMatchObject(
      sound.map(({ path, width, height, complex }) => ({ path, width, height, complex })),
    );
    const lines = stderr.trim().split('\n');
    expect(lines.map((line) => /^(?<path>.+?): (?<reason>.+)/.exec(line).groups)).toEqual(refusals);
    expect(status).toBe(1);
  });

  test('import takes each as a chip or a scene, or names it and its fault', async () => {
    const [{ imported, duplicates, rejected }] = jsonLines(
      (await runCli('import', ...paths, ...newProject(), '--json')).stdout,
    );
    // GDAL too reads this sample as 5 x 5 zeros.
    const blank = { path: expect.stringMatching(/cropped_sidd\.nitf$/), reason: expect.stringMatching(/blank/) };
    expect([imported + duplicates, rejected]).toEqual([sound.length - 1, [...refusals, blank]]);
  });

  test('labels lists the classes and boxes of every set', async () => {
    const sets = answersIn('formats/made/annotations');
    delete sets.note;
    const counts = { aircraft: 26, ships: 24, 'ssdd-coco': 8 };
    const project = newProject();
    const folders = [
      dataPath('formats/made/class-folders'),
      ...Object.keys(sets).map((name) => dataPath('formats/made/annotations', name)),
      ...Object.keys(counts).map((name) => dataPath('scenes', name)),
    ];
    expect(await cliJson('import', ...folders, ...project)).toMatchObject([{ duplicates: 0, scenes: 6 + 19 }]);
    const labels = await cliJson('labels', ...project);
    const within = (folder) => labels.filter(({ source }) => source.includes(sep + folder + sep));
    for (const [name, objects] of Object.entries(sets)) expect(within(name), name).toMatchObject(objects);
    for (const [name, count] of Object.entries(counts)) expect(within(name), name).toHaveLength(count);
    expect(within('class-folders').map(({ label, source }) => `${label} ${basename(source)}`)).toEqual([
      '2S1 b.png',
      'T72 a.png',
    ]);
  });
});
