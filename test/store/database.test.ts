import Database from 'better-sqlite3';
import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Sql } from '../../src-main/store/database.ts';
import { Project } from '../../src-main/store/project.ts';
import { migrations } from '../../src-main/store/schema/migrations.ts';
import { scratchFolder } from '../support/data.ts';

function savedProject() {
  using project = new Project(join(scratchFolder(), 'p.trihedral'), { create: true });
  project.transaction(() => project.history.add('label', 'kept'));
  return project.path;
}

test('a missing project is not made by opening it', () => {
  const path = join(scratchFolder(), 'absent.trihedral');
  expect(() => new Project(path)).toThrow(/no project at/);
  expect(existsSync(path)).toBe(false);
});

test.each([
  ['text', (path) => writeFileSync(path, 'notes of some length, which are no database at all'.repeat(9))],
  ["another program's database", (path) => new Database(path).exec('CREATE TABLE t (a)').close()],
])('%s is refused and left as it was', (_, write) => {
  const path = join(scratchFolder(), 'other');
  write(path);
  const before = readFileSync(path);
  expect(() => new Project(path, { create: true })).toThrow(/is not a Trihedral project/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a truncated project is called damaged', () => {
  const path = savedProject();
  truncateSync(path, 40_000);
  expect(() => new Project(path).history.latest()).toThrow(/is damaged/);
});

test('a migration keeps the data and leaves a backup, and the older program then refuses the file', () => {
  const path = savedProject();
  const sql = new Sql(path, { migrations: [...migrations, 'ALTER TABLE history ADD COLUMN added INT DEFAULT 7'] });
  expect(sql.all('SELECT text, added FROM history')).toEqual([{ text: 'kept', added: 7 }]);
  sql.close();

  const backup = readdirSync(dirname(path)).find((name) => name.endsWith('.backup'));
  using restored = new Project(join(dirname(path), backup));
  expect(restored.history.latest()).toMatchObject([{ text: 'kept' }]);
  expect(() => new Project(path)).toThrow(/Update Trihedral/);
});

test('a migration that fails changes nothing', () => {
  const path = savedProject();
  expect(() => new Sql(path, { migrations: [...migrations, 'DROP TABLE history; NONSENSE'] })).toThrow(/NONSENSE/);
  using project = new Project(path);
  expect(project.history.latest()).toHaveLength(1);
});

test('the file itself keeps history append-only and versions immutable', () => {
  const db = new Database(savedProject());
  db.exec(`INSERT INTO versions (state, method, settings, threshold, created_at, learn_seconds) VALUES ('live', 'm', '{}', 0, '', 0);
           INSERT INTO learned (hash, chip_hashes, data) VALUES ('h', '[]', x'00')`);
  expect(() => db.exec('DELETE FROM history')).toThrow(/append-only/);
  expect(() => db.exec(`UPDATE history SET by = 'other'`)).toThrow(/append-only/);
  expect(() => db.exec(`UPDATE versions SET settings = '[]'`)).toThrow(/immutable/);
  expect(() => db.exec(`UPDATE learned SET data = x'01'`)).toThrow(/immutable/);
  expect(() => db.exec('DELETE FROM versions')).toThrow(/immutable/);
  db.close();
});
