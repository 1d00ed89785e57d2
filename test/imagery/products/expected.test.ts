// Every right answer of the vendors' sample products, through the commands.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { distanceM } from '../../../src-main/imagery/geolocation/bearings.ts';
import { listFiles } from '../../../src-main/imagery/datasets/walk.ts';
import { matches } from '../../detection/scenes.ts';
import { cliJson } from '../../support/cli.ts';
import { dataPath, hasData, scratchFolder } from '../../support/data.ts';

const FOLDER = dataPath('formats', 'vendors');
const answers = Object.entries(hasData ? JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8')) : {}).map(
  ([name, expected]) => ({ name, path: join(FOLDER, name), ...expected }),
);
const having = (field) => answers.filter((answer) => field in answer);
const pathsOf = (some) => some.map(({ path }) => path);
const newProject = () => ['--project', join(scratchFolder(), 'test.trihedral')];

/** Numbers match to a share of their size. */
function roughly(value, share) {
  if (typeof value === 'number')
    return expect.toSatisfy((found) => Math.abs(found - value) <= share * Math.abs(value), `near ${value}`);
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([field, each]) => [field, roughly(each, share)]));
}

describe.skipIf(!hasData)("vendors' samples", () => {
  test('every kind of answer is checked here', () => {
    const checked = [
      'how',
      'name',
      'path',
      'geometry',
      'complex',
      'radar',
      'time',
      'centre',
      'pixels',
      'detections',
      'scatterers',
      'import',
    ];
    expect(new Set(answers.flatMap(Object.keys))).toEqual(new Set(checked));
  });

  test('inspect', async () => {
    const inspections = await cliJson('inspect', ...pathsOf(answers));
    for (const [index, { name, geometry = {}, radar = {}, complex, time, centre }] of answers.entries()) {
      const found = inspections[index];
      expect(found, name).toMatchObject({ ...roughly({ geometry, radar }, 2e-4), ...(complex && { complex }) });
      if (time) expect(found.time, name).toMatch(new RegExp(`^${time}.*Z$`));
      if (centre) expect(distanceM(found.centre, centre), name).toBeLessThan(12);
    }
    for (const { name, path, pixels } of having('pixels')) {
      const [found] = await cliJson('inspect', path, ...pixels.flatMap(({ x, y }) => ['--pixel', `${x},${y}`]));
      const close = (value) => (typeof value === 'number' ? expect.closeTo(value, 2) : value);
      const expected = pixels.map((pixel) =>
        Object.fromEntries(Object.entries(pixel).map(([field, value]) => [field, close(value)])),
      );
      expect(found.pixels, name).toMatchObject(expected);
    }
  });

  test('detect', async () => {
    const all = await cliJson('detect', ...pathsOf(having('detections')));
    for (const { name, path, detections } of having('detections')) {
      const found = all.filter((detection) => detection.path === path);
      const hits = matches(
        detections.map((box) => ({ box })),
        found,
        0.5,
      );
      expect([found.length, hits.length], name).toEqual([detections.length, detections.length]);
    }
  });

  test('scatterers', async () => {
    const fits = await cliJson('scatterers', ...pathsOf(having('scatterers')));
    for (const [index, { name, scatterers }] of having('scatterers').entries()) {
      const { kind = 'asc', count, lines = [], points = [] } = scatterers;
      const { centres } = fits[index];
      expect([fits[index].kind, count && centres.length], name).toEqual([kind, count]);
      for (const { x, y, lengthM = 0, orientationDeg } of [...lines, ...points]) {
        const centre = centres.find((each) => Math.hypot(each.x - x, each.y - y) < 1);
        expect(centre?.lengthM, name).toEqual(roughly(lengthM, 0.1));
        if (orientationDeg) expect(centre.orientationDeg, name).toEqual(roughly(orientationDeg, 0.2));
      }
    }
  });

  test('import', async () => {
    for (const { path, import: expected } of having('import')) {
      const project = newProject();
      const [{ scenes, rejected }] = await cliJson('import', path, ...project);
      const [labels, classes] = [await cliJson('labels', ...project), await cliJson('classes', ...project)];
      // `cliJson` fails on any other exit status.
      expect({ scenes, labelledChips: labels.length, rejected: rejected.length, classes, exit: 0 }).toEqual(expected);
    }
  });

  test('geometry survives export-labels and a new import', async () => {
    const sources = ['sicd-shadows-down.nitf', 'sicd-sgn-plus.nitf', 'sidd-north-up.nitf', 'capella-geo.tif'].map(
      (name) => join(FOLDER, name),
    );
    const exportOf = async (...imported) => {
      const [project, out] = [newProject(), join(scratchFolder(), 'set')];
      await cliJson('import', ...imported, ...project);
      await cliJson('export-labels', '--format', 'folders', '--out', out, ...project);
      return out;
    };
    const { files } = await listFiles([await exportOf(await exportOf(...sources, '--label', 'target'))]);
    const byName = (inspections) =>
      Object.fromEntries(
        inspections.map(({ path, geometry, radar }) => [basename(path).split('.')[0], { geometry, radar }]),
      );
    expect(byName(await cliJson('inspect', ...files))).toEqual(byName(await cliJson('inspect', ...sources)));
  });
});
