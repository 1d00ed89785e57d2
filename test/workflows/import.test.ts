import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { UserError } from '../../src-main/errors.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { WorkerPool } from '../../src-main/jobs/worker-pool.ts';
import { runImport } from '../../src-main/workflows/imports/import.ts';
import { previewImport } from '../../src-main/workflows/imports/preview.ts';
import { editClass } from '../../src-main/workflows/labels/classes.ts';
import { eraseRemoved } from '../../src-main/workflows/labels/erase.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { addChips, labelChips, newProject, removeChips } from '../support/projects.ts';

const workers = new WorkerPool(1);
afterAll(() => workers.close());

const folderOf = (count: number, target = 0) =>
  writeChips(scratchFolder(), generatedChips(target, count, { side: 32 }));
const importInto = (project, folder, request = {}, job = UNWATCHED) =>
  runImport(workers, project, { paths: [folder], ...request }, job);

test('chips that were removed come in again with the new settings, and duplicates keep theirs', async () => {
  using project = newProject();
  const folder = folderOf(3);
  const settings = (label, role, depressionDeg) => ({ label, role, options: { geometry: { depressionDeg } } });
  const listed = () =>
    project.chips.labelled().map(({ label, role, geometry }) => [label, role, geometry.depressionDeg]);
  await importInto(project, folder, settings('A', 'test', 15));
  expect(await importInto(project, folder, settings('A', 'train', 30))).toMatchObject({
    duplicates: 3,
    updated: 0,
    step: null,
  });
  expect(listed()).toEqual(Array(3).fill(['A', 'test', 15]));

  removeChips(project, project.search.ids({}));
  expect(await importInto(project, folder, { label: 'B' })).toMatchObject({ imported: 3, duplicates: 0 });
  expect(listed()).toEqual(Array(3).fill(['B', 'train', undefined]));
});

test('a duplicate gains only a label that it never had, which is said and can be undone', async () => {
  using project = newProject();
  const folder = folderOf(3);
  await importInto(project, folder);
  for (const name of ['Wrong', null]) labelChips(project, [1], name);
  expect(await importInto(project, folder, { label: 'A' })).toMatchObject({ imported: 0, duplicates: 3, updated: 2 });
  expect(project.chips.labelled().map(({ id }) => id)).toEqual([2, 3]);
  takeStep(project, 'undo');
  expect(project.search.counts()).toMatchObject({ all: 3, unlabelled: 3, conflicting: 0 });
});

test.each(['is cancelled', 'fills the disk'])('an import that %s leaves nothing', async (how) => {
  using project = newProject();
  addChips(project, 'A', generatedChips(1, 1));
  const [size, controller] = [statSync(project.path).size, new AbortController()];
  function report(stage: string) {
    if (stage !== 'Importing') return;
    expect(project.search.counts().all).toBe(1);
    if (how === 'is cancelled') return controller.abort();
    vi.spyOn(project.chips, 'store').mockImplementation(() => {
      throw new UserError('The disk is full.');
    });
  }
  const importing = importInto(project, folderOf(300), { label: 'A' }, { signal: controller.signal, report });
  await expect(importing).rejects.toThrow(how === 'is cancelled' ? /abort/ : 'The disk is full. Nothing was imported.');
  expect([project.search.counts().all, project.chips.spare(), project.history.latest().length]).toEqual([1, [], 1]);
  expect(statSync(project.path).size).toBeLessThan(size + 100_000);
});

test('two imports of one folder at once bring each chip in once', async () => {
  using project = newProject();
  const folder = folderOf(200);
  const results = await Promise.all([1, 2].map(() => importInto(project, folder, { label: 'A' })));
  expect([results[0].imported + results[1].imported, project.search.counts().all]).toEqual([200, 200]);
});

test('the preview says where a name will go, and so does a label', async () => {
  using project = newProject();
  const ids = ['BTR70', 'Old', 'Spare'].flatMap((name, target) => addChips(project, name, generatedChips(target, 1)));
  editClass(project, { id: 2, mergeInto: 1 });
  editClass(project, { id: 3, retired: true });
  const paths = [folderOf(1)];
  const preview = async (label) => (await previewImport(workers, project, { paths, label })).groups[0];
  expect(await Promise.all(['btr70', 'Old', 'Spare', 'New'].map(preview))).toMatchObject([
    { becomes: 'BTR70', retired: false },
    { becomes: 'BTR70', retired: false },
    { becomes: 'Spare', retired: true },
    { becomes: null },
  ]);
  expect(labelChips(project, ids, 'old').text).toBe('Labelled 1 chip as BTR70. 1 had another label.');
  expect(project.history.latest(1)[0].text).toBe('Label 1 chip as BTR70');
});

test('erased imagery is nowhere in the file, and the rest is untouched', async () => {
  using project = newProject();
  const chips = generatedChips(0, 6, { side: 128 });
  const ids = addChips(project, 'A', chips);
  const isInFile = ({ values }) =>
    [0.1, 0.5, 0.9].some((at) =>
      readFileSync(project.path).includes(
        Buffer.from(values.buffer, values.byteOffset + Math.floor(at * values.byteLength), 48),
      ),
    );
  removeChips(project, ids.slice(0, 3));
  expect(chips.map(isInFile)).toEqual(Array(6).fill(true));
  expect(await eraseRemoved(project, UNWATCHED)).toBe(3);
  expect(chips.map(isInFile)).toEqual([false, false, false, true, true, true]);
  expect([takeStep(project, 'undo'), project.search.ids({})]).toEqual([null, ids.slice(3)]);
});

test('the command line relabels, sets geometry, removes and erases, and undoes all but the last', async () => {
  const [first, second] = [folderOf(2), folderOf(3, 1)];
  const path = join(scratchFolder(), 'p.trihedral');
  const run = (...args) => cliJson(...args, '-p', path);
  const labels = async () => (await run('labels')).map(({ label }) => label).join('');
  await run('import', first, second, '--label', 'A');
  expect(await run('relabel', second, '--as', 'B')).toEqual([
    { changed: 3, text: 'Labelled 3 chips as B. 3 had other labels.' },
  ]);
  expect((await run('labels'))[2]).toMatchObject({ id: 3, label: 'B', how: 'manual', by: expect.any(String) });
  expect(await run('geometry', '--class', 'b', '--spacing', '0.3')).toMatchObject([{ changed: 3 }]);
  expect(await run('undo')).toEqual([{ text: 'Set the geometry of 3 chips' }]);
  expect(await runCli('remove', '-p', path)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Say which chips'),
  });
  await run('remove', '--id', '1,3');
  expect(await labels()).toBe('ABB');
  expect(await run('erase')).toEqual([{ erased: 2 }]);
  await run('import', first, '--label', 'C');
  expect(await labels()).toBe('ABBC');
  await run('undo');
  expect(await labels()).toBe('ABB');
});
