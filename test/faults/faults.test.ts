import Database from 'better-sqlite3';
import { chmodSync, copyFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Sql } from '../../src-main/store/database.ts';
import { Project } from '../../src-main/store/project.ts';
import { startApp } from '../support/api.ts';
import { cliJson, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { addChips, newProject } from '../support/projects.ts';
import { QUICK_KILLS, soak } from './kills.ts';

const onWindows = process.platform === 'win32';

function labelledProject() {
  using project = newProject();
  addChips(project, 'A', generatedChips(0, 3));
  return project.path;
}

test.skipIf(onWindows)('nothing acknowledged is lost to a kill', { timeout: 300_000 }, async () => {
  expect(await soak(QUICK_KILLS.length, 1)).toBeGreaterThan(0);
});

test('a full disk is named, and the step that met it is left out whole', () => {
  const sql = new Sql(labelledProject());
  sql.all(`PRAGMA max_page_count = ${sql.column('PRAGMA page_count')[0]}`);
  const step = () => {
    sql.run(`UPDATE classes SET name = 'B'`);
    sql.run('UPDATE chip_pixels SET data = zeroblob(1e6)');
  };
  expect(() => sql.transaction(step)).toThrow(/the disk is full/);
  expect(sql.column('SELECT name FROM classes')).toEqual(['A']);
  sql.close();
});

test.skipIf(onWindows)('a project in a read-only folder can be read, and a change names the cause', () => {
  const path = labelledProject();
  for (const folder of [dirname(path), dirname(dirname(path))]) chmodSync(folder, 0o555);
  chmodSync(path, 0o444);
  // Permissions do not bind root.
  const isRoot = process.getuid() === 0;
  if (isRoot) process.seteuid(65534);
  try {
    using project = new Project(path);
    expect(project.chips.labelled()).toHaveLength(3);
    expect(() => addChips(project, 'B', generatedChips(1, 1))).toThrow(/read-only/);
    expect(() => new Project(join(dirname(path), 'new.trihedral'), { create: true })).toThrow(/may write/);
  } finally {
    if (isRoot) process.seteuid(0);
    for (const folder of [dirname(dirname(path)), dirname(path)]) chmodSync(folder, 0o755);
  }
});

test('the app and the command line can work on one project at once', async () => {
  const path = labelledProject();
  await using app = await startApp(path);
  const [folder, other] = [1, 2].map((target) => writeChips(scratchFolder(), generatedChips(target, 300)));
  await Promise.all([
    cliJson('import', folder, '--label', 'B', '--project', path),
    app.api.imports.run({ paths: [other], label: 'C' }),
  ]);
  const classes = await app.api.classes.list();
  expect(classes.map(({ name, train, test }) => [name, train + test]).sort()).toEqual([
    ['A', 3],
    ['B', 300],
    ['C', 300],
  ]);
});

test.skipIf(onWindows)(
  'a step on many chips shows at once, fails in words, and never reaches another file',
  async () => {
    const path = labelledProject();
    {
      using project = new Project(path);
      addChips(project, null, generatedChips(null, 2100, { side: 8 }));
    }
    await using app = await startApp(path);
    const { targets, chips } = app.api;
    const ids = await chips.list({});
    const { step } = await targets.change({ ids, command: { kind: 'label', name: 'B' } });
    expect((await app.api.app.status()).project.undo).toBe('Label 2,103 chips as B');
    await expect(targets.undo({ step: step - 1 })).rejects.toThrow(/no longer the last change/);
    await targets.undo();
    expect((await chips.counts()).unlabelled).toBe(2100);

    copyFileSync(path, `${path}.backup`);
    renameSync(`${path}.backup`, path);
    await expect(targets.redo()).rejects.toThrow(/cannot be changed/);
    expect(await cliJson('labels', '-p', path)).toHaveLength(3);
  },
);

test('a project that another program holds locked is reported as busy', async () => {
  const path = labelledProject();
  const holder = new Database(path).exec('BEGIN EXCLUSIVE');
  const { status, stderr } = await runCli('labels', '--project', path);
  holder.close();
  expect([status, stderr]).toEqual([1, expect.stringMatching(/being changed by another program/)]);
});

test('without TensorFlow, viewing and labelling work, and an update says how to mend it', async () => {
  const hook = `import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, ...rest) => rest[1](name === '@tensorflow/tfjs-node-gpu' ? 'absent' : name, rest[0]) });`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(hook)}`;
  await using app = await startApp(labelledProject(), { NODE_OPTIONS });
  const { api } = app;
  await app.until(({ compute }) => compute.state === 'failed');

  const folder = writeChips(scratchFolder(), generatedChips(1, 2));
  expect(await api.imports.run({ paths: [folder] })).toMatchObject({ imported: 2 });
  const ids = await api.chips.list({});
  expect(await api.chips.thumbnails({ ids })).toHaveLength(5);
  await api.targets.change({ ids, command: { kind: 'label', name: 'B' } });
  expect(await api.chips.details({ id: ids[0] })).toMatchObject({ image: { width: 64 } });
  await expect(api.updates.run({})).rejects.toThrow(/TensorFlow could not be loaded.*doctor/);
  expect(await api.app.doctor()).toContainEqual(expect.objectContaining({ name: 'libtensorflow', state: 'missing' }));
});
