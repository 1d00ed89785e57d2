// Opens a project's file, and brings it to the present format.
import Database from 'better-sqlite3';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '../errors.ts';
import { brokenTable, Damaged } from './damage.ts';
import type { Migration } from './schema/migrations.ts';

/** "Trih", which tells a project from any other SQLite file. */
const APPLICATION_ID = 0x54726968;

/** How long to wait for another program's transaction. */
const BUSY_TIMEOUT_MS = 10_000;

export interface OpenOptions {
  /** A project is made where there is no file. */
  create?: boolean;
  /** The file is left exactly as it is, even if it has an older format. */
  readOnly?: boolean;
  /** This program has it open already, and has looked for damage. */
  isChecked?: boolean;
}

export interface OpenFile {
  db: Database.Database;
  close(): void;
}

const numberIn = (db: Database.Database, pragma: string): number => db.pragma(pragma, { simple: true }) as number;

// The default rollback journal is kept: with a write-ahead log, a copy of the one file could miss the latest work.
function configure(db: Database.Database): void {
  // A commit is the journal's deletion, which lasts through a power failure only once the folder is flushed too.
  db.pragma('synchronous = EXTRA');
  // On macOS, a plain flush leaves the data in the drive's cache.
  db.pragma('fullfsync = ON');
  db.pragma('cell_size_check = ON');
  // Readers are locked out once changes go to the file, so up to 128 MB of those wait in memory for the commit.
  db.pragma('cache_spill = 8192');
  // What is deleted is overwritten and its space given back, so that erased imagery is gone from the file.
  db.pragma('secure_delete = ON');
}

function migrate(db: Database.Database, migrations: Migration[]): void {
  const isNew = numberIn(db, 'user_version') === 0;
  // Pixels fill most of the file, and large pages store them faster.
  if (isNew) db.pragma('page_size = 16384');
  db.pragma('auto_vacuum = FULL');
  if (!isNew) db.exec('VACUUM');
  // A table that is made anew must not take the rows that refer to it along.
  db.pragma('foreign_keys = OFF');
  db.transaction(() => {
    // Read again under the lock: another program may have got here first.
    for (const part of migrations.slice(numberIn(db, 'user_version')).flat()) {
      if (typeof part === 'string') db.exec(part);
      else part(db);
    }
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
  db.pragma('foreign_keys = ON');
}

/** Tried, since permissions do not tell of read-only media or of the folder that the journal needs. */
function canWrite(db: Database.Database): boolean {
  try {
    db.exec(`BEGIN IMMEDIATE; PRAGMA application_id = ${APPLICATION_ID}`);
    return true;
  } catch (error) {
    if (error instanceof Database.SqliteError && /^SQLITE_(READONLY|CANTOPEN)/.test(error.code)) return false;
    throw error;
  } finally {
    if (db.inTransaction) db.exec('ROLLBACK');
  }
}

/** A backup that a full disk or a kill cuts short must not pass for a whole one. */
function keepBackup(db: Database.Database, path: string, format: number): void {
  const unfinished = `${path}-format${format}.unfinished`;
  rmSync(unfinished, { force: true });
  try {
    db.prepare('VACUUM INTO ?').run(unfinished);
    renameSync(unfinished, `${path}-format${format}-${Date.now()}.backup`);
  } finally {
    rmSync(unfinished, { force: true });
  }
}

/** An older project that must not be changed is read through a private copy. */
function migratedCopy(original: Database.Database, migrations: Migration[]): OpenFile {
  const folder = mkdtempSync(join(tmpdir(), 'trihedral-'));
  const db = new Database(join(folder, 'copy'));
  const close = (): void => {
    db.close();
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    original.prepare('VACUUM INTO ?').run(db.name);
    migrate(db, migrations);
    db.pragma('query_only = ON');
    // Where an open file can be removed, not even a kill leaves the imagery behind.
    if (process.platform !== 'win32') rmSync(folder, { recursive: true });
    return { db, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** 0 for a file that is yet to be made, even if a kill cut its making short. */
function formatOf(db: Database.Database, path: string, create: boolean): number {
  const id = numberIn(db, 'application_id');
  const isBlank = id === 0 && db.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (isBlank ? !create : numberIn(db, 'application_id') !== APPLICATION_ID)
    throw new UserError(`${path} is not a Trihedral project.`);
  return numberIn(db, 'user_version');
}

export function openFile(
  path: string,
  migrations: Migration[],
  { create = false, readOnly, isChecked }: OpenOptions,
): OpenFile {
  if (!create && !existsSync(path)) throw new UserError(`There is no project at ${path}.`);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${path} is a folder. A project is one file, such as vehicles.trihedral.`);
  mkdirSync(dirname(path), { recursive: true });
  const db = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    const format = formatOf(db, path, create);
    if (format > migrations.length) {
      throw new UserError(
        `${path} has format version ${format}, and this Trihedral reads up to ${migrations.length}. Update Trihedral.`,
      );
    }
    configure(db);
    const broken = !isChecked && brokenTable(db);
    if (broken) throw new Damaged(path, `its table ${broken} cannot be read whole`);

    if (format < migrations.length) {
      if (format > 0 && (readOnly || !canWrite(db))) {
        const copy = migratedCopy(db, migrations);
        db.close();
        return copy;
      }
      if (format > 0) keepBackup(db, path, format);
      migrate(db, migrations);
    }
    if (readOnly) db.pragma('query_only = ON');
    return { db, close: () => db.close() };
  } catch (error) {
    db.close();
    throw error;
  }
}
