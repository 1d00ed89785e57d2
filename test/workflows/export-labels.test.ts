import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { geoJsonOf } from '../../src-main/imagery/annotations/geojson.ts';
import { planImport } from '../../src-main/imagery/datasets/plan.ts';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { WorkerPool } from '../../src-main/jobs/worker-pool.ts';
import { exportLabels } from '../../src-main/workflows/labels/export-labels.ts';
import { addScenes, runImport } from '../../src-main/workflows/imports/import.ts';
import { drawTarget } from '../../src-main/workflows/scenes/targets.ts';
import { removeScene } from '../../src-main/workflows/scenes/scenes.ts';
import { ClassName } from '../../src-preload/shared/terms.ts';
import { speckledScene } from '../detection/scenes.ts';
import { treeOf } from '../imagery/datasets/tree.ts';
import { cliJson } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { greyPng } from '../support/image-writers.ts';
import { addChips, newProject, setRoles } from '../support/projects.ts';

const workers = new WorkerPool();
afterAll(() => workers.close());

const scenePng = (seed) =>
  greyPng({ width: 210, height: 90, values: new Uint16Array(speckledScene(210, 90, [], { seed }).values) });
const SCENES = { train: scenePng(1), test: scenePng(2) };

/** A project with the same objects on a training scene and a test scene, which have one file name. */
async function projectWith(objects) {
  const coco = JSON.stringify({
    images: [{ id: 1, file_name: 'classes.png' }],
    categories: objects.map(({ label }, id) => ({ id, name: label })),
    annotations: objects.map(({ box: [x0, y0, x1, y1] }, id) => ({
      image_id: 1,
      category_id: id,
      bbox: [x0, y0, x1 - x0, y1 - y0],
    })),
  });
  const root = treeOf({
    'train/classes.png': SCENES.train,
    'test/classes.png': SCENES.test,
    'train.json': coco,
    'test.json': coco,
  });
  const project = newProject();
  expect(await runImport(workers, project, { paths: [root] }, UNWATCHED)).toMatchObject({
    imported: 2 * objects.length,
    rejected: [],
  });
  return { project, root };
}

const exported = async (project, format, path = join(scratchFolder(), 'out'), job = UNWATCHED) => ({
  path,
  ...(await exportLabels(workers, project, { format, path }, job)),
});

const SHIP = { label: 'ship', box: [20, 10, 60, 30] };

test('labels, roles and boxes come back from every annotation format', async () => {
  const awkward = fc.constantFrom('A320/321', '..', '007', '1', 'null', 'a b 1', '<x>&amp;"', '#1', 'a,b', '%20', '港');
  const label = fc
    .oneof(awkward, fc.string({ unit: 'grapheme', maxLength: 6 }))
    .map((text) => ClassName.safeParse(text).data)
    .filter(Boolean);
  const edge = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((hundredths) => hundredths / 100);
  const object = fc.record({ label, box: fc.tuple(edge(0, 10), edge(0, 40), edge(11, 20), edge(41, 90)) });
  await fc.assert(
    fc.asyncProperty(fc.array(object, { minLength: 4, maxLength: 8 }), async (drawn) => {
      const objects = drawn.map(({ label, box: [x0, y0, x1, y1] }, index) => ({
        label,
        box: [x0 + 25 * index, y0, x1 + 25 * index, y1],
      }));
      using project = (await projectWith(objects)).project;
      const expected = objects.map(({ label, box }) => ({ label, box: box.map((value) => expect.closeTo(value, 4)) }));
      for (const format of ['voc', 'coco', 'yolo', 'yolo-obb', 'dota']) {
        const { items, rejected } = await planImport([(await exported(project, format)).path]);
        expect(rejected).toEqual([]);
        expect(items.map(({ role }) => role).sort()).toEqual(['test', 'train']);
        for (const { objects } of items) expect(objects, format).toEqual(expected);
      }
    }),
    { numRuns: 8 },
  );
});

test('a scene is on one side of the split with all its boxes, and data.yaml names only folders that are there', async () => {
  const objects = [0, 60, 120].map((x) => ({ label: 'ship', box: [x, 10, x + 40, 30] }));
  using project = (await projectWith(objects)).project;
  const ids = project.chips.labelled().map(({ id }) => id);
  setRoles(project, ids, 'train');
  setRoles(project, ids.slice(0, 1), 'test');
  const { path, ...result } = await exported(project, 'yolo');
  expect(result).toEqual({ labels: 6, changedRoles: 1, rejected: [] });
  expect(readFileSync(join(path, 'data.yaml'), 'utf8')).toContain('val: "images/train"');
  expect((await planImport([path])).items).toMatchObject([0, 1].map(() => ({ role: 'train', objects })));
});

test('the source files can be kept as they are', async () => {
  using project = (await projectWith([SHIP])).project;
  const path = join(scratchFolder(), 'out');
  await exportLabels(workers, project, { format: 'voc', path, keepOriginals: true }, UNWATCHED);
  for (const { path: image, role } of (await planImport([path])).items)
    expect(readFileSync(image)).toEqual(SCENES[role]);
});

test('class folders keep every value of every kind of chip', async () => {
  using project = newProject();
  const chipOf = (values, imaginary?) => ({ width: 3, height: 2, values, imaginary, geometry: {} });
  const chips = {
    'A320/321': chipOf(Uint8Array.of(0, 1, 2, 3, 4, 255)),
    '..': chipOf(Uint16Array.of(0, 1, 258, 3, 4, 65535)),
    real: chipOf(Float32Array.of(0.5, 1, NaN, 3, 4, 5)),
    complex: chipOf(Float32Array.of(1.5, 2, 3, 4, 5, 6), Float32Array.of(-1, -2, -3, -4, -5, -6)),
  };
  for (const [name, chip] of Object.entries(chips)) addChips(project, name, [chip], 'test');
  const { items } = await planImport([(await exported(project, 'folders')).path]);
  expect(items).toHaveLength(4);
  for (const { path, label, role } of items) {
    const { values, imaginary } = await readChipFile(path);
    expect([role, values, imaginary]).toEqual(['test', chips[label].values, chips[label].imaginary]);
  }
});

test('the command writes CSV in which no class runs as a formula', async () => {
  using project = (await projectWith([{ ...SHIP, label: '=HYPERLINK("x"),1' }])).project;
  const out = join(scratchFolder(), 'labels.csv');
  expect(await cliJson('export-labels', '--project', project.path, '--format', 'csv', '--out', out)).toEqual([
    { labels: 2, rejected: [] },
  ]);
  expect(readFileSync(out, 'utf8')).toContain(`classes.png,"'=HYPERLINK(""x""),1",train,20,10,60,30\r\n`);
});

test('a GeoJSON outline runs anticlockwise, and stays whole at the antimeridian', () => {
  const positions = [
    [179, 1],
    [-179, 1],
    [-179, 0],
    [179, 0],
  ].map(([lon, lat]) => ({ lon, lat }));
  const [{ geometry }] = JSON.parse(geoJsonOf([{ positions, properties: {} }])).features;
  expect(geometry).toEqual({
    type: 'Polygon',
    coordinates: [
      [
        [179, 1],
        [179, 0],
        [181, 0],
        [181, 1],
        [179, 1],
      ],
    ],
  });
});

test('nothing of the user’s is overwritten', async () => {
  using project = (await projectWith([SHIP])).project;
  const folder = treeOf({ 'mine.csv': 'mine' });
  await expect(exported(project, 'csv', join(folder, 'mine.csv'))).rejects.toThrow('exists');
  await expect(exported(project, 'yolo', folder)).rejects.toThrow('not an empty folder');
  await expect(
    exportLabels(workers, project, { format: 'csv', path: project.path, overwrite: true }, UNWATCHED),
  ).rejects.toThrow('is a project');
  expect([readdirSync(folder), readFileSync(join(folder, 'mine.csv'), 'utf8')]).toEqual([['mine.csv'], 'mine']);
});

test.each(['folders', 'voc'])('a cancelled export of %s leaves nothing', async (format) => {
  using project = (await projectWith([SHIP])).project;
  const [controller, folder] = [new AbortController(), scratchFolder()];
  const job = { signal: controller.signal, report: () => controller.abort() };
  await expect(exported(project, format, join(folder, 'out'), job)).rejects.toMatchObject({ name: 'AbortError' });
  expect(readdirSync(folder)).toEqual([]);
});

test('a scene that has changed or gone is named, and the rest are written', async () => {
  const { project, root } = await projectWith([SHIP]);
  writeFileSync(join(root, 'test/classes.png'), scenePng(3));
  expect(await exported(project, 'coco')).toMatchObject({
    labels: 1,
    rejected: [{ reason: expect.stringContaining('changed') }],
  });
  rmSync(root, { recursive: true });
  await expect(exported(project, 'coco')).rejects.toThrow('no such file');
  expect(await exported(project, 'folders')).toMatchObject({ labels: 2, rejected: [] });
  project[Symbol.dispose]();
});

test("the boxes of a scene that has been replaced are never put on the new one, nor keep that one's out", async () => {
  const [project, folder] = [newProject(), scratchFolder()];
  const path = join(folder, 'scene.png');
  const sceneIds = [];
  for (const [name, bytes] of Object.entries(SCENES)) {
    writeFileSync(path, bytes);
    sceneIds.push(...(await addScenes(workers, project, { paths: [path] }, UNWATCHED)).ids);
    await drawTarget({ workers }, project, {
      sceneId: sceneIds.at(-1),
      box: [20, 20, 50, 50],
      command: { kind: 'label', name },
    });
  }
  removeScene(project, sceneIds[0]);
  const result = await exportLabels(workers, project, { format: 'dota', path: join(folder, 'out') }, UNWATCHED);
  expect(result).toMatchObject({ labels: 1, rejected: [{ path, reason: expect.stringMatching(/has changed/) }] });
  expect(readFileSync(join(folder, 'out', 'train', 'labelTxt', 'scene.txt'), 'utf8')).toMatch(/ test 0/);
});
