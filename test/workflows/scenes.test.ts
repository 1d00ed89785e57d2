import {
  closeSync,
  copyFileSync,
  rmSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { searchScene } from '../../src-main/workflows/scenes/detections.ts';
import { exportTargets } from '../../src-main/workflows/target-list/export.ts';
import { changeTargets, drawTarget, moveTarget, previewBox } from '../../src-main/workflows/scenes/targets.ts';
import { SceneViewer } from '../../src-main/workflows/scenes/viewer.ts';
import { missingScenes, relinkScene, removeScene, setSceneOptions } from '../../src-main/workflows/scenes/scenes.ts';
import type { SceneView } from '../../src-preload/contract/scenes.ts';
import { amplitudesOfCodes } from '../../src-preload/shared/display.ts';
import { boxAround, turned } from '../../src-preload/shared/oriented-box.ts';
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
  const add = (...paths) => addScenes(workers, project, { paths }, UNWATCHED);
  const [id] = (await add(path)).ids;
  const found = () => project.sceneTargets.changes(id);
  return {
    ...{ project, folder, path, values, id, add, found },
    open: (by = viewer) => by.open(project.scenes.get(id)) as Promise<SceneView>,
    async label(boxes, name, sceneId = id) {
      const ids = [];
      const command = name && { kind: 'label', name };
      for (const box of boxes) ids.push((await drawTarget(engines, project, { sceneId, box, command })).ids[0]);
      return ids;
    },
    change: (ids, command, job = UNWATCHED) => changeTargets(engines, project, ids, command, job),
    search: (job = UNWATCHED, settings = {}) =>
      searchScene(engines, project, id, DetectionSettings.parse(settings), job),
    listed: () => found().changed.toSorted((a, b) => a.box[1] - b.box[1] || a.id - b.id),
    boxes: () => found().changed.map(({ box }) => box),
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
    expect(await previewBox(engines, project, id, TARGETS[0])).toMatchObject({ prediction: null });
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
    const { project } = scene;
    const [moved, resized]: Box[] = [
      [110, 105, 140, 125],
      [108, 103, 142, 127],
    ];
    const [id] = await scene.label([TARGETS[0]], 'Ship');
    for (const box of [moved, resized]) await moveTarget(workers, project, id, { box });
    expect(project.chips.labelled()).toMatchObject([{ id, label: 'Ship', box: resized }]);
    expect(project.chips.read(id).box).toEqual({ width: 34, height: 24 });
    await scene.change([id], { kind: 'remove' });

    const states = [[], [resized], [moved], [TARGETS[0]], []];
    const after = (direction) => (takeStep(project, direction), scene.boxes());
    expect(range(4).map(() => after('undo'))).toEqual(states.slice(1));
    expect(range(4).map(() => after('redo'))).toEqual(states.slice(0, 4).toReversed());
  });

  test('labelling that is cancelled labels nothing', async () => {
    using scene = await withScene();
    const many = range(1000).map((y) => ({ box: [100, y, 120, y + 1], strength: 1 }));
    const { project, id } = scene;
    const ids = project.transaction(() => project.sceneTargets.addDetections(project.scenes.get(id), many, new Set()));
    const labelling = scene.change(ids, { kind: 'label', name: 'Ship' }, cancelling());
    await expect(labelling).rejects.toMatchObject({ name: 'AbortError' });
    expect(project.chips.labelled()).toEqual([]);
    expect(project.steps.next('undo').text).toMatch(/^Import/);
  });

  test('two boxes about one centre are two targets', async () => {
    using scene = await withScene();
    await scene.label([TARGETS[0]], 'Ship');
    await scene.label([[110, 105, 120, 115]], 'Crane');
    expect(scene.project.chips.labelled().map(({ label }) => label)).toEqual(['Ship', 'Crane']);
  });

  test('chips of several scenes are set aside for testing a whole scene at a time', async () => {
    using scene = await withScene();
    const { project } = scene;
    const paths = range(5).map(() => join(scratchFolder(), 'scene.tif'));
    paths.forEach((path, seed) => writeSpeckledScene(path, 200, 200, [], { seed: (seed + 1) / 7 }));
    const labels = range(4).map((i) => [40 * i, 50, 40 * i + 20, 70]);
    for (const id of (await scene.add(...paths)).ids) await scene.label(labels, 'Ship', id);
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
    expect((await scene.add(path)).ids).toEqual([id]);
    expect(scene.listed()).toMatchObject([{ id: chipId }]);
  });

  test("a scene's geometry is one step with that of its chips, and leaves what was estimated", async () => {
    using scene = await withScene();
    const { project, id } = scene;
    await setSceneOptions(workers, project, id, { estimated: { rangeDirection: 40 } });
    const [chipId] = await scene.label([TARGETS[0]], 'Ship');
    const range = () =>
      [project.chips.read(chipId)].map((chip) => [chip.geometry.rangeDirection, chip.origins.rangeDirection])[0];
    await setSceneOptions(workers, project, id, { geometry: { rangeDirection: 'left' } });
    expect(range()).toEqual(['left', 'given']);
    await setSceneOptions(workers, project, id, {});
    expect(range()).toEqual([40, 'estimated']);
    takeStep(project, 'undo');
    expect([range(), project.scenes.get(id).options.geometry]).toEqual([['left', 'given'], { rangeDirection: 'left' }]);
  });
});

describe('detections', () => {
  test('a new search keeps every id, box and decision, and the export is that list', async () => {
    using scene = await withScene();
    const { project, id } = scene;
    await scene.search();
    const ids = scene.listed().map((one) => one.id);
    await scene.change([ids[0]], { kind: 'label', name: 'Ship' });
    await scene.change([ids[1]], { kind: 'mark', decision: 'not-target' });
    // It now lies about its dismissed neighbour, and far from the middle of its own object.
    await moveTarget(workers, project, ids[0], { box: [90, 90, 320, 1200] });
    ids.push(...(await scene.label([[10, 1250, 30, 1270]], undefined)));
    await scene.search();
    expect(scene.listed().map((one) => one.id)).toEqual(ids);

    const path = join(scene.folder, 'found.geojson');
    await exportTargets(engines, project, { sceneIds: [id], path, ids }, UNWATCHED);
    expect(JSON.parse(readFileSync(path, 'utf8')).features.map(({ properties }) => properties)).toMatchObject([
      { y0: 90, y1: 1200, decision: 'labelled', analystLabel: 'Ship' },
      { y0: 620, decision: 'dismissed', analystLabel: null },
      { y0: 1140, decision: 'open' },
      { y0: 1250, decision: 'open' },
    ]);
  });

  test('a reader is told only what has changed, until a search drops what it no longer finds', async () => {
    using scene = await withScene();
    const { project, id } = scene;
    await scene.search();
    const [{ cursor }, [first, second]] = [scene.found(), scene.listed()];
    await scene.change([first.id], { kind: 'label', name: 'Ship' });
    await scene.change([second.id], { kind: 'remove' });
    const news = project.sceneTargets.changes(id, cursor);
    expect(news).toMatchObject({ fresh: false, changed: [{ id: first.id }], removedIds: [second.id] });

    await scene.search(UNWATCHED, { minSizePx: 200 });
    expect(project.sceneTargets.changes(id, news.cursor)).toMatchObject({ fresh: true, changed: [{ id: first.id }] });
    await scene.search();
    expect(scene.listed().map(({ box }) => box[1])).toEqual([100, 1140]);
  });

  test('a box that is drawn about a detection takes its place, until it is undone', async () => {
    using scene = await withScene();
    await scene.search();
    const before = scene.listed();
    await scene.label([[95, 95, 135, 125]], 'Ship');
    await scene.search();
    expect(scene.listed().map(({ origin }) => origin)).toEqual(['drawn', 'detected', 'detected']);
    takeStep(scene.project, 'undo');
    expect(scene.listed()).toEqual(before);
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
    await scene.add(join(folder, 'more', 'other.tif'));
    await scene.label([TARGETS[0]], 'Ship');
    const { key } = await scene.open();

    const moved = `${folder}-moved`;
    renameSync(folder, moved);
    expect(missingScenes(project)).toHaveLength(2);
    expect(await scene.open()).toEqual({ id, state: 'missing' });
    await expect(scene.label([TARGETS[1]], 'Ship')).rejects.toThrow('scene.tif is no longer there');
    await expect(relinkScene(project, id, join(moved, 'more', 'other.tif'))).rejects.toThrow('is not this scene');
    await expect(relinkScene(project, id, join(moved, 'none.tif'))).rejects.toThrow('There is no file');

    expect(await relinkScene(project, id, join(moved, 'scene.tif'))).toBe(2);
    expect(await scene.open()).toMatchObject({ state: 'ready', key });
    expect((await viewer.pixel(key, 0, 0)).value).toBe(scene.values[0]);
    expect(project.chips.labelled()).toMatchObject([{ source: join(moved, 'scene.tif') }]);
  });

  test('is not given up for a copy of itself, unless it has gone', async () => {
    using scene = await withScene();
    const { project, id, path } = scene;
    const copy = join(scratchFolder(), 'copy.tif');
    copyFileSync(path, copy);
    expect(await scene.add(copy)).toMatchObject({ ids: [id], duplicates: 1, relinked: 0, step: null });
    expect(project.scenes.list()).toMatchObject([{ path }]);
    rmSync(path);
    expect(await scene.add(copy)).toMatchObject({ relinked: 1 });
    expect(project.scenes.list()).toMatchObject([{ path: copy }]);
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

test('ships that lie abreast on a slant stay two targets, though each upright box holds both', async () => {
  using scene = await withScene({ height: 1200 });
  const { project, id: sceneId } = scene;
  const ships = [0, 12].map((apart) => {
    const corners = turned([100 + apart, 300 - apart, 200 + apart, 314 - apart], 45);
    return { box: boxAround(corners), corners, score: 0.9 };
  });
  const find = () => project.sceneTargets.addDetections(project.scenes.get(sceneId), ships, new Set());
  const [first, second] = find();
  await scene.change([first], { kind: 'label', name: 'Ship' });
  expect(find()).toEqual([second]);
  expect(project.sceneTargets.undecided(sceneId, ships[0].box, ships[0].corners)).toEqual([]);
  expect(project.sceneTargets.undecided(sceneId, ships[1].box, ships[1].corners)).toEqual([second]);
});
