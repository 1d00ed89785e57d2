// Scenes that are too large to be read whole for their fingerprint.
import { closeSync, copyFileSync, openSync, renameSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { fileFingerprint } from '../../src-main/imagery/fingerprint.ts';
import { addScenes } from '../../src-main/workflows/imports/import.ts';
import { exportLabels } from '../../src-main/workflows/labels/export-labels.ts';
import { lossOf, sealScenes } from '../../src-main/workflows/scenes/identity.ts';
import { relinkScene, sceneAtHand } from '../../src-main/workflows/scenes/scenes.ts';
import { Sealer } from '../../src-main/workflows/scenes/sealer.ts';
import { drawTarget } from '../../src-main/workflows/scenes/targets.ts';
import { scratchFolder } from '../support/data.ts';
import { newProject } from '../support/projects.ts';

const engines = new Engines(1);
afterAll(() => engines[Symbol.asyncDispose]());

const SIDE = 4200;
const WRITTEN = new Date('2020-01-01');
const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${SIDE}, ${SIDE}), }`.padEnd(117);
const bytes = Buffer.concat([
  Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'),
  Buffer.alloc(SIDE * SIDE, Buffer.from([40, 60, 50, 45, 70, 52, 38])),
]);

/** Changes one pixel between two of the pieces that the fingerprint takes. */
function edit(path: string) {
  const file = openSync(path, 'r+');
  writeSync(file, Buffer.of(255), 0, 1, 500_000);
  closeSync(file);
}

async function withScene({ sealed = true } = {}) {
  const [project, folder] = [newProject(), scratchFolder()];
  const [path, copy] = ['scene.npy', 'copy.npy'].map((name) => join(folder, name));
  writeFileSync(path, bytes);
  utimesSync(path, WRITTEN, WRITTEN);
  copyFileSync(path, copy);
  const options = { geometry: { scale: 'amplitude', rangeDirection: 'down' } };
  const add = async (...paths) => (await addScenes(engines.workers, project, { paths, options }, UNWATCHED)).ids;
  const [id] = await add(path);
  const seal = () => sealScenes(project, project.scenes.withoutChecksum(), UNWATCHED);
  if (sealed) await seal();
  const loss = () => lossOf(project.scenes.get(id));
  return { project, folder, path, copy, id, add, seal, loss, [Symbol.dispose]: () => project[Symbol.dispose]() };
}

test('an edit of one pixel is seen, even with the time of writing put back, and no label is exported for it', async () => {
  using scene = await withScene();
  const { project, path, id, folder } = scene;
  await drawTarget(engines, project, { sceneId: id, box: [90, 90, 120, 120], command: { kind: 'label', name: 'A' } });
  edit(path);
  utimesSync(path, WRITTEN, WRITTEN);
  expect(await fileFingerprint(path)).toBe(project.scenes.get(id).fingerprint);
  await expect(sceneAtHand(project, id)).rejects.toThrow(/has changed/);
  await expect(relinkScene(project, id, path)).rejects.toThrow(/not this scene/);
  const request = { format: 'yolo', path: join(folder, 'set') };
  await expect(exportLabels(engines.workers, project, request, UNWATCHED)).rejects.toThrow(/changed since/);
});

test('adding a scene does not wait for its checksum, and an edit before that is seen too', async () => {
  using scene = await withScene({ sealed: false });
  expect([scene.project.scenes.get(scene.id).checksum, await scene.loss()]).toEqual([null, undefined]);
  edit(scene.path);
  await scene.seal();
  expect(await scene.loss()).toBe('changed');
});

test('a scene that is only touched, moved or copied stays itself, and is read whole once', async () => {
  using scene = await withScene();
  const { project, path, copy, id } = scene;
  utimesSync(path, new Date(), new Date());
  expect(await scene.loss()).toBeUndefined();
  expect(await scene.add(copy)).toEqual([id]);
  renameSync(copy, `${copy}.npy`);
  await relinkScene(project, id, `${copy}.npy`);
  await sceneAtHand(project, id);
  // With the file's state on record, not even a wrong checksum is looked at.
  expect(await lossOf({ ...project.scenes.get(id), checksum: 'other' })).toBeUndefined();
});

test.each([true, false])('an edited copy is a scene of its own (the first has its checksum: %s)', async (sealed) => {
  using scene = await withScene({ sealed });
  edit(scene.copy);
  const [other] = await scene.add(scene.copy);
  expect(other).not.toBe(scene.id);
  expect(await scene.add(scene.path, scene.copy)).toEqual(expect.arrayContaining([scene.id, other]));
  expect(scene.project.scenes.list()).toHaveLength(2);
  expect((await sceneAtHand(scene.project, other)).path).toBe(scene.copy);
});

test('a scene of format 1 is known by its fingerprint, and is guarded once the app has had it open', async () => {
  using scene = await withScene({ sealed: false });
  const { project, id } = scene;
  // As release 0.1.0 gives it.
  expect(project.scenes.get(id).fingerprint).toBe('e6c61457f3071d24521665b5dbed7f56');
  project.transaction(() => project.scenes.write([id], { fileState: null }));
  expect(await scene.loss()).toBeUndefined();
  using sealer = new Sealer(project);
  sealer.keepUp(1);
  await vi.waitFor(() => expect(project.scenes.withoutChecksum()).toEqual([]), 20_000);
  edit(scene.path);
  expect(await scene.loss()).toBe('changed');
});
