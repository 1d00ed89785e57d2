import Database from 'better-sqlite3';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { UserError } from '../../src-main/errors.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { recordsOf } from '../../src-main/recognition/records.ts';
import { structuralDamage } from '../../src-main/store/damage.ts';
import { Sql } from '../../src-main/store/database.ts';
import { Project } from '../../src-main/store/project.ts';
import { backUp, checkFile } from '../../src-main/workflows/system/safekeeping.ts';
import { cliJson, jsonLines, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { addChips, newProject } from '../support/projects.ts';

const BLOCK = 4096;
const engines = new Engines(1);
afterAll(() => engines[Symbol.asyncDispose]());

const inScratch = (name = 'p.trihedral') => join(scratchFolder(), name);
const chips = scratchFolder();
const whole = inScratch();

beforeAll(async () => {
  for (const target of [0, 1]) writeChips(join(chips, `class ${target}`), generatedChips(target, 5));
  await cliJson('import', chips, '-p', whole);
  await cliJson('update', '-p', whole, '--method', 'dictionary', '--approve');
});

function withZeros(at: number, path = inScratch()) {
  writeFileSync(path, readFileSync(whole).fill(0, at, at + BLOCK));
  return path;
}

/** A copy in which 4 KB from the middle of the value that a query gives are zeroed. */
function zeroedIn(query: string) {
  const db = new Database(whole, { readonly: true });
  const value = db.prepare(query).pluck().get();
  db.close();
  const middle = value.length >> 1;
  return withZeros(readFileSync(whole).indexOf(value.subarray(middle, middle + 48)));
}

test('4 KB of zeros in a stored model stop it from answering, and `check` finds them', async () => {
  const path = zeroedIn('SELECT data FROM learned ORDER BY length(data) DESC');
  const answers = await runCli('classify', chips, '-p', path);
  expect(answers).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/is damaged: a stored model/) });
  const { status, stdout } = await runCli('check', '-p', path, '--json');
  expect([status, jsonLines(stdout)[0].ok]).toEqual([1, false]);
  expect(await cliJson('check', '-p', whole)).toEqual([
    { ok: true, chips: 10, versions: 1, damage: [], lostScenes: [] },
  ]);
});

test('wherever 4 KB are zeroed, what is read is right or is refused, and the check agrees', async () => {
  function contentOf(path: string) {
    using project = new Project(path, { readOnly: true });
    const { versions, chips, search, history, labels, predictions } = project;
    const hash = createHash('sha256');
    for (const id of search.ids({})) hash.update(chips.read(id).values);
    for (const version of versions.all())
      for (const record of recordsOf(versions.model(version))) hash.update(record.data());
    return JSON.stringify([hash.digest('hex'), versions.all(), history.latest(), labels.examples(), predictions.of(1)]);
  }
  const inThisThread = { run: async (_, path) => structuralDamage(path) };
  const [right, original, path] = [contentOf(whole), readFileSync(whole), inScratch()];
  const blocks = Array.from({ length: original.length / BLOCK }, (_, index) => index * BLOCK);
  let refusals = 0;
  // The first block holds the mark by which a project is known at all.
  for (const at of blocks.slice(1).filter((at) => original.subarray(at, at + BLOCK).some(Boolean))) {
    withZeros(at, path);
    try {
      expect(contentOf(path), `at ${at}`).toBe(right);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refusals++;
      expect(error.message).toMatch(/is damaged/);
      expect((await checkFile(inThisThread, path, UNWATCHED)).damage, `at ${at}`).not.toEqual([]);
    }
  }
  expect(refusals).toBeGreaterThan(50);
});

test('a commit is flushed with its folder, and through the drive on macOS', () => {
  const sql = new Sql(whole);
  expect([sql.column('PRAGMA synchronous'), sql.column('PRAGMA fullfsync')]).toEqual([[3], [1]]);
  sql.close();
});

test('a project whose making was cut short is made by the next try', () => {
  const path = inScratch();
  new Database(path).exec('PRAGMA auto_vacuum = FULL').close();
  using project = new Project(path, { create: true });
  expect(project.history.latest()).toEqual([]);
});

describe('a project of format 1', () => {
  function released() {
    const path = inScratch();
    copyFileSync(join(import.meta.dirname, '..', 'fixtures', 'format-1.trihedral'), path);
    return path;
  }

  test('is checked without being changed', async () => {
    const path = released();
    const before = readFileSync(path);
    expect(await checkFile(engines.workers, path, UNWATCHED)).toMatchObject({ damage: [] });
    expect([readFileSync(path).equals(before), readdirSync(dirname(path))]).toEqual([true, ['p.trihedral']]);
  });

  test('is migrated by the next opening, if a kill cuts its migration short', async () => {
    const path = released();
    const [store, before] = [
      import.meta.resolve('../../src-main/store/'),
      await checkFile(engines.workers, path, UNWATCHED),
    ];
    const script = `const { Sql } = await import('${store}database.ts');
      const { migrations } = await import('${store}schema/migrations.ts');
      new Sql(process.argv[1], { migrations: [...migrations, () => process.kill(process.pid, 'SIGKILL')] });`;
    expect(spawnSync(process.execPath, ['--input-type=module', '--eval', script, path]).signal).toBe('SIGKILL');
    expect(readdirSync(dirname(path))).toContain('p.trihedral-journal');
    new Project(path)[Symbol.dispose]();
    expect(await checkFile(engines.workers, path, UNWATCHED)).toEqual(before);
  });

  test.skipIf(process.platform === 'win32')('can be read where it cannot be migrated', () => {
    const path = released();
    chmodSync(path, 0o444);
    for (const folder of [dirname(path), dirname(dirname(path))]) chmodSync(folder, 0o777);
    // Permissions do not bind root.
    const isRoot = process.getuid() === 0;
    if (isRoot) process.seteuid(65534);
    try {
      using project = new Project(path);
      expect(project.chips.labelled().length).toBeGreaterThan(0);
      expect(() => addChips(project, 'B', generatedChips(1, 1))).toThrow(/read-only/);
      expect(readdirSync(dirname(path))).toEqual(['p.trihedral']);
    } finally {
      if (isRoot) process.seteuid(0);
    }
  });
});

describe('a backup', () => {
  test('holds one whole state, though the app and another program go on writing', async () => {
    using project = newProject();
    using other = new Project(project.path);
    addChips(project, 'A', generatedChips(0, 900));
    let writes = 0;
    const report = (stage) => {
      if (stage === 'Copying')
        addChips(writes++ % 2 ? other : project, 'B', generatedChips(1, 2, { seed: 1 + writes }));
    };
    const path = inScratch();
    const found = await backUp(engines.workers, project, path, { ...UNWATCHED, report });
    expect(writes).toBeGreaterThan(2);
    expect(found).toMatchObject({ damage: [], chips: 900 + 2 * writes });
    expect(readdirSync(dirname(path))).toEqual(['p.trihedral']);
  });

  test('that is cancelled leaves nothing', async () => {
    using project = new Project(whole);
    const path = inScratch();
    await expect(backUp(engines.workers, project, path, { ...UNWATCHED, signal: AbortSignal.abort() })).rejects.toThrow(
      /abort/,
    );
    expect(readdirSync(dirname(path))).toEqual([]);
  });

  test('is named by the time, is as private as the project, replaces nothing, and tells of damage', async () => {
    const damaged = zeroedIn('SELECT data FROM chip_pixels');
    chmodSync(damaged, 0o600);
    const { status, stdout } = await runCli('backup', '-p', damaged, '--json');
    const [{ path, damage }] = jsonLines(stdout);
    expect([status, path, damage[0]]).toEqual([
      1,
      expect.stringMatching(/p-\d{8}T\d{6}Z\.trihedral$/),
      expect.stringMatching(/pixels of chip/),
    ]);
    expect(statSync(path).mode).toBe(statSync(damaged).mode);
    expect(await runCli('backup', '-p', whole, '-o', path)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/exists/),
    });
  });
});
