import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { liveModel } from '../../src-main/workflows/models/classifier.ts';
import { detect } from '../../src-main/workflows/scenes/detect.ts';
import { detectionWriter } from '../../src-main/workflows/scenes/export-detections.ts';
import { cornersOf } from '../../src-preload/shared/oriented-box.ts';
import { DetectionSettings, type Box } from '../../src-preload/shared/terms.ts';
import { matches, mosaicOf, writeSpeckledScene } from '../detection/scenes.ts';
import { jsonLines, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips, TARGET_NAMES } from '../support/generated-chips.ts';
import { writePng } from '../support/image-writers.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';

const engines = new Engines();
afterAll(() => engines[Symbol.asyncDispose]());
const settings = DetectionSettings.parse({});

function writeScene(path, width, height, boxes) {
  writeSpeckledScene(path, width, height, boxes);
  return path;
}

// A scene in strips has seams at rows 640, 1152 and 1664.
const BOXES = [
  [100, 100, 130, 120],
  [200, 620, 220, 660],
  [100, 1140, 140, 1160],
  [60, 1900, 90, 1920],
];
const tall = writeScene(join(scratchFolder(), 'tall.tif'), 320, 2000, BOXES);

test('results stream in with progress, and an object on a seam comes once', async () => {
  const fractions = [];
  const batches = await Array.fromAsync(
    detect(engines, { path: tall, settings }, { ...UNWATCHED, report: (_, done) => fractions.push(done) }),
  );
  expect(batches.length).toBeGreaterThan(1);
  expect(batches.flat()).toHaveLength(BOXES.length);
  expect(
    matches(
      BOXES.map((box) => ({ box })),
      batches.flat(),
      0.7,
    ),
  ).toHaveLength(BOXES.length);
  expect(fractions).toEqual([0, 0.25, 0.5, 0.75, 1]);
});

test('cancelling stops the search', async () => {
  const controller = new AbortController();
  const stream = detect(engines, { path: tall, settings }, { ...UNWATCHED, signal: controller.signal });
  await stream.next();
  controller.abort();
  await expect(Array.fromAsync(stream)).rejects.toMatchObject({ name: 'AbortError' });
});

test('a model names what it has learned, and calls the rest unknown', async () => {
  using project = newProject();
  for (const target of [0, 1])
    addChips(project, TARGET_NAMES[target], generatedChips(target, 20, { side: 128 }), 'train');
  await updateAndApprove(engines.compute, project);
  const chips = [0, 1, 2].flatMap((target) =>
    generatedChips(target, 3, { seed: 2, side: 128 }).map((chip) => ({
      chip,
      label: target < 2 ? TARGET_NAMES[target] : null,
    })),
  );
  const { objects, ...pixels } = mosaicOf(chips, 112);
  const path = join(scratchFolder(), 'mosaic.png');
  writePng(path, pixels);

  const detections = (
    await Array.fromAsync(detect(engines, { path, settings, model: liveModel(project) }, UNWATCHED))
  ).flat();
  expect(matches(objects, detections).map(({ detection }) => detection.answer.label)).toEqual(
    objects.map(({ label }) => label),
  );
});

test('the command searches a folder, names a bad file, and saves without overwriting', async () => {
  const folder = scratchFolder();
  const scene = writeScene(join(folder, 'scene.tif'), 300, 300, [BOXES[0]]);
  writeFileSync(join(folder, 'scene.xml'), '<annotation/>');
  writeFileSync(join(folder, 'empty.tif'), '');
  const out = join(scratchFolder(), 'found.csv');

  const { status, stdout, stderr } = await runCli('detect', folder, '--json', '--out', out);
  expect(jsonLines(stdout)).toEqual([
    {
      path: scene,
      box: BOXES[0],
      corners: cornersOf(BOXES[0] as Box),
      score: expect.any(Number),
      strength: expect.any(Number),
    },
  ]);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(/^[^:]*empty\.tif: [^:]*empty/)]);
  expect(status).toBe(1);
  const saved = readFileSync(out, 'utf8');
  expect(saved).toContain(`${scene},${jsonLines(stdout)[0].box},`);

  expect(await runCli('detect', scene, '--out', out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--overwrite'),
  });
  expect(readFileSync(out, 'utf8')).toBe(saved);
});

test('the command finds objects for a project that has no live model, and says that they have no names', async () => {
  using project = newProject();
  const { status, stdout, stderr } = await runCli('detect', tall, '--project', project.path, '--json');
  expect([status, jsonLines(stdout).length]).toEqual([0, BOXES.length]);
  expect(stderr).toContain('has no live model');
});

test('GeoJSON puts longitude first, and keeps a detection that has no position', () => {
  const row = { path: 'a.tif', box: [1, 2, 3, 4], strength: 20 };
  const { features } = JSON.parse(detectionWriter('out.GeoJSON')([{ ...row, lon: 10, lat: 50 }, row] as never));
  expect(features.map(({ geometry }) => geometry)).toEqual([{ type: 'Point', coordinates: [10, 50] }, null]);
  expect(() => detectionWriter('out.shp')).toThrow('.csv or .geojson');
});
