import { closeSync, mkdirSync, openSync, readFileSync, renameSync, statSync, utimesSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { markChips, stepLabels } from '../../src-main/workflows/labels/label.ts';
import { dismiss, labelBoxes, moveBox, previewBox, restore } from '../../src-main/workflows/scenes/boxes.ts';
import { exportDetections, searchScene } from '../../src-main/workflows/scenes/detections.ts';
import { SceneViewer } from '../../src-main/workflows/scenes/viewer.ts';
import {
  addScenes,
  missingScenes,
  relinkScene,
  removeScene,
  setSceneOptions,
} from '../../src-main/workflows/scenes/scenes.ts';
import type { SceneView } from '../../src-preload/contract/scenes.ts';
import { amplitudesOfCodes } from '../../src-preload/shared/display.ts';
import { DetectionSettings, type Box } from '../../src-preload/shared/terms.ts';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { scratchFolder } from '../support/data.ts';
import { newProject } from '../support/projects.ts';

const engines = new Engines();
const viewer = new SceneViewer();
afterAll(() => Promise.all([engines[Symbol.asyncDispose](), viewer[Symbol.asyncDispose]()]));
const { workers } = engines;

const TARGETS: Box[] = [
  [100, 100, 130, 120],
  [200, 620, 220, 660],
  [100, 1140, 140, 1160],
];
const FIRST_TILE = { level: 0, column: 0, row: 0 };

/** A project with one scene, and the workflows bound to both. */
async function withScene({ width = 320, height = 1300 } = {}) {
  const project = newProject();
  const folder = scratchFolder();
  const path = join(folder, 'scene.tif');
  const values = writeSpeckledScene(path, width, height, TARGETS);
  const [id] = (await addScenes(workers, project, [path], UNWATCHED)).ids;
  return {
    ...{ project, folder, path, values, id },
    open: (by = viewer) => by.open(project.scenes.get(id)) as Promise<SceneView>,
    label: (boxes, name, job = UNWATCHED) =>
      labelBoxes(
        workers,
        project,
        id,
        boxes.map((box) => ({ box, name })),
        job,
      ),
    search: (job = UNWATCHED) => searchScene(engines, project, id, DetectionSettings.parse({}), job),
    boxes: () => project.scenes.boxes(id).map(({ box }) => box),
    found: () => project.detections.changes(id, 0, 0),
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

/** A job that cancels itself at its first report of progress. */
function cancelling() {
  const controller = new AbortController();
  return { ...UNWATCHED, signal: controller.signal, report: (_, done) => done && controller.abort() };
}

describe('boxes', () => {
  test('a chip holds the pixels about its box, with nodata past the edge, and a preview saves nothing', async () => {
    using scene = await withScene();
    const { project, values, id } = scene;
    expect(await previewBox(workers, engines.compute, project, id, TARGETS[0])).toMatchObject({ guess: null });
    expect(scene.boxes()).toEqual([]);

    const [inside, atEdge] = (await scene.label([TARGETS[0], [0, 300, 20, 320]], 'Ship')).map((one) =>
      project.chips.read(one!),
    );
    expect([...inside.values]).toEqual(
      range(46, 174).flatMap((y) => [...values.subarray(y * 320 + 51, y * 320 + 179)]),
    );
    expect([atEdge.values[53], atEdge.values[54]]).toEqual([NaN, values[246 * 320]]);
  });

  test('labelling, moving, resizing and removing are each one step of undo', async () => {
    using scene = await withScene();
    const { project, id } = scene;
    const [moved, resized]: Box[] = [
      [110, 105, 140, 125],
      [108, 103, 142, 127],
    ];
    const [first] = await scene.label([TARGETS[0]], 'Ship');
    const second = await moveBox(workers, project, first!, moved);
    expect(await moveBox(workers, project, second, resized)).toBe(second);
    expect(project.chips.labelled()).toMatchObject([{ id: second, label: 'Ship', box: resized }]);
    dismiss(project, id, [second], []);

    const states = [[], [resized], [moved], [TARGETS[0]], []];
    const after = (direction) => (stepLabels(project, direction), scene.boxes());
    expect(range(4).map(() => after('undo'))).toEqual(states.slice(1));
    expect(range(4).map(() => after('redo'))).toEqual(states.slice(0, 4).toReversed());
  });

  test('labelling that is cancelled labels nothing', async () => {
    using scene = await withScene();
    const many = range(1000).map((y) => [100, y, 120, y + 20]);
    await expect(scene.label(many, 'Ship', cancelling())).rejects.toMatchObject({ name: 'AbortError' });
    expect(scene.boxes()).toEqual([]);
    expect(scene.project.labels.nextStep('undo')).toBeUndefined();
  });

  test('chips of several scenes are set aside for testing a whole scene at a time', async () => {
    using project = newProject();
    const paths = range(5).map(() => join(scratchFolder(), 'scene.tif'));
    paths.forEach((path, seed) => writeSpeckledScene(path, 200, 200, [], { seed: (seed + 1) / 7 }));
    const labels = range(4).map((i) => ({ box: [40 * i, 50, 40 * i + 20, 70] as Box, name: 'Ship' }));
    for (const id of (await addScenes(workers, project, paths, UNWATCHED)).ids)
      await labelBoxes(workers, project, id, labels, UNWATCHED);
    const tested = project.chips.labelled().filter(({ role }) => role === 'test');
    expect(tested.map(({ source }) => source)).toEqual(labels.map(() => tested[0].source));
  });

  test('chips take a geometry that is given later, and outlast their scene', async () => {
    using scene = await withScene();
    const { project, id, path } = scene;
    const [chipId] = await scene.label([TARGETS[0]], 'Ship');
    await setSceneOptions(workers, project, id, { geometry: { depressionDeg: 30 } });
    removeScene(project, id);
    expect(project.chips.labelled()).toMatchObject([{ id: chipId, sceneId: null, geometry: { depressionDeg: 30 } }]);
    const [again] = (await addScenes(workers, project, [path], UNWATCHED)).ids;
    expect(project.scenes.boxes(again)).toMatchObject([{ id: chipId }]);
  });
});

describe('detections', () => {
  test('a new search keeps every decision, and the export tells them', async () => {
    using scene = await withScene();
    const { project, id } = scene;
    await scene.search();
    const [first, second] = scene.found().changed;
    await scene.label([first.box], 'Ship');
    dismiss(project, id, [], [second.id]);
    await scene.search();

    const detectionIds = scene
      .found()
      .changed.toSorted((a, b) => a.box[1] - b.box[1])
      .map((one) => one.id);
    const path = join(scene.folder, 'found.geojson');
    await exportDetections(workers, project, { id, path, detectionIds });
    expect(JSON.parse(readFileSync(path, 'utf8')).features.map(({ properties }) => properties)).toMatchObject([
      { y0: 100, decision: 'labelled', analystLabel: 'Ship' },
      { y0: 620, decision: 'dismissed' },
      { y0: 1140, decision: 'open' },
    ]);

    const { stamp } = scene.found();
    restore(project, [second.id]);
    expect(project.detections.changes(id, stamp, 0).changed).toMatchObject([{ id: second.id, dismissed: false }]);
    stepLabels(project, 'undo');
    expect(project.detections.withIds([second.id])).toMatchObject([{ dismissed: true }]);
  });

  test('a chip that is set aside as not a target says so in its scene', async () => {
    using scene = await withScene();
    markChips(scene.project, (await scene.label([TARGETS[0]], null)) as number[], 'not-target');
    expect(scene.project.scenes.boxes(scene.id)).toMatchObject([{ classId: null, mark: 'not-target' }]);
  });

  test('a search that is cancelled keeps what it found, and is marked as incomplete', async () => {
    using scene = await withScene();
    await expect(scene.search(cancelling())).rejects.toMatchObject({ name: 'AbortError' });
    expect(scene.found()).toMatchObject({ changed: [{ box: TARGETS[0] }], search: { complete: false } });
  });
});

describe('the viewer', () => {
  test('gives the stored values in tiles and under the cursor', async () => {
    using scene = await withScene();
    const { key } = await scene.open();
    const value = scene.values[110 * 320 + 105];
    expect(await viewer.pixel(key, 105, 110)).toEqual({ value, db: 20 * Math.log10(value) });
    expect(amplitudesOfCodes(await viewer.tile(key, FIRST_TILE))[110 * 256 + 105] / value).toBeCloseTo(1, 2);
  });

  test('takes up refinement where it stopped, and a later run finds it done', async () => {
    using scene = await withScene({ width: 2048, height: 2100 });
    const [{ key, refinedRows }] = await Promise.all([scene.open(), scene.open()]);
    expect(refinedRows).toBe(0);
    for await (const rows of viewer.refine(key)) if (rows > 0) break;
    expect((await scene.open()).refinedRows).toBe(1024);
    expect(await Array.fromAsync(viewer.refine(key))).toEqual([2048, 2100]);

    await using later = new SceneViewer();
    expect(await scene.open(later)).toMatchObject({ key, refinedRows: 2100 });
    const whole = { ...FIRST_TILE, level: 4 };
    expect(
      Buffer.from((await later.tile(key, whole)).buffer).equals(Buffer.from((await viewer.tile(key, whole)).buffer)),
    ).toBe(true);
  });
});

describe('a scene on disk', () => {
  test('that has moved is relinked with its neighbours, and only to itself', async () => {
    using scene = await withScene();
    const { project, folder, id } = scene;
    mkdirSync(join(folder, 'more'));
    writeSpeckledScene(join(folder, 'more', 'other.tif'), 100, 100, []);
    await addScenes(workers, project, [join(folder, 'more', 'other.tif')], UNWATCHED);
    await scene.label([TARGETS[0]], 'Ship');
    const { key } = await scene.open();

    const moved = `${folder}-moved`;
    renameSync(folder, moved);
    expect(await missingScenes(project)).toHaveLength(2);
    expect(await scene.open()).toEqual({ id, state: 'missing' });
    await expect(scene.label([TARGETS[1]], 'Ship')).rejects.toThrow('scene.tif is no longer there');
    await expect(relinkScene(project, id, join(moved, 'more', 'other.tif'))).rejects.toThrow('is not this scene');
    await expect(relinkScene(project, id, join(moved, 'none.tif'))).rejects.toThrow('There is no file');

    expect(await relinkScene(project, id, join(moved, 'scene.tif'))).toBe(2);
    expect(await scene.open()).toMatchObject({ state: 'ready', key });
    expect((await viewer.pixel(key, 0, 0)).value).toBe(scene.values[0]);
    expect(project.chips.labelled()).toMatchObject([{ source: join(moved, 'scene.tif') }]);
  });

  test('that has changed by one pixel gives no tile, chip or detection', async () => {
    using scene = await withScene({ width: 1000 });
    const { key } = await scene.open();
    await viewer.tile(key, FIRST_TILE);
    const file = openSync(scene.path, 'r+');
    writeSync(file, Uint8Array.of(0xff, 0xff), 0, 2, 100_000);
    closeSync(file);

    await expect(viewer.tile(key, FIRST_TILE)).rejects.toThrow('scene.tif: it changed on disk');
    expect(await scene.open()).toEqual({ id: scene.id, state: 'changed' });
    await expect(scene.label([TARGETS[0]], 'Ship')).rejects.toThrow('scene.tif has changed');
    await expect(scene.search()).rejects.toThrow('scene.tif has changed');
  });

  test('that is only touched is still the scene, but stops a search that is under way', async () => {
    using scene = await withScene({ height: 9000 });
    const later = statSync(scene.path).mtimeMs / 1000 + 60;
    const touching = { ...UNWATCHED, report: () => utimesSync(scene.path, later, later) };
    await expect(scene.search(touching)).rejects.toThrow('it changed on disk');
    expect(await scene.open()).toMatchObject({ state: 'ready' });
  });
});
