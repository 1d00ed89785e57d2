import Database from 'better-sqlite3';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../errors.ts';
import { migrations as releasedMigrations, type Migration } from './schema/migrations.ts';

/** "Trih", which tells a project from any other SQLite file. */
const APPLICATION_ID = 0x54726968;

/** How long to wait for another program's transaction. */
const BUSY_TIMEOUT_MS = 10_000;

const causes: Record<string, string> = {
  SQLITE_NOTADB: 'is not a Trihedral project',
  SQLITE_CORRUPT: 'is damaged. Restore it from a backup',
  SQLITE_FULL: 'could not be saved, because the disk is full. It is as it was before this step',
  SQLITE_READONLY: 'cannot be changed, because it or its folder is read-only',
  SQLITE_CANTOPEN: 'cannot be opened. Check that you may write to it and to its folder',
  SQLITE_BUSY: 'is being changed by another program. Try again when that has finished',
  SQLITE_IOERR: 'could not be read or written. Check the disk and its free space',
};

type Values = unknown[];

/** One connection to a project file: prepared statements, transactions, and errors in the analyst's words. */
export class Sql {
  readonly path: string;
  /** Called after each transaction that is not part of another. */
  onCommit?: () => void;
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(path: string, { create = false, migrations = releasedMigrations } = {}) {
    this.path = path;
    if (!create && !existsSync(path)) throw new UserError(`There is no project at ${path}.`);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new UserError(`${path} is a folder. A project is one file, such as vehicles.trihedral.`);
    }
    mkdirSync(dirname(path), { recursive: true });
    this.#db = this.#explained(() => new Database(path, { timeout: BUSY_TIMEOUT_MS }));
    try {
      this.#explained(() => this.#prepareFile(create, migrations));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...values: Values): Row[] {
    return this.#explained(() => this.#statement(sql).all(...values) as Row[]);
  }

  get<Row>(sql: string, ...values: Values): Row | undefined {
    return this.#explained(() => this.#statement(sql).get(...values) as Row | undefined);
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: Values): Value[] {
    return this.#explained(
      () =>
        this.#statement(sql)
          .pluck()
          .all(...values) as Value[],
    );
  }

  /** Returns the id of the row that was inserted last. */
  run(sql: string, ...values: Values): number {
    return this.#explained(() => Number(this.#statement(sql).run(...values).lastInsertRowid));
  }

  transaction<Result>(work: () => Result): Result {
    if (this.#db.inTransaction) return work();
    const result = this.#explained(() => this.#db.transaction(work).immediate());
    this.onCommit?.();
    return result;
  }

  close(): void {
    this.#db.close();
  }

  #statement(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)));
    return statement;
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const cause = error instanceof Database.SqliteError && causes[error.code.split('_', 2).join('_')];
      throw cause ? new UserError(`${this.path} ${cause}.`, { cause: error }) : error;
    }
  }

  // The default rollback journal is kept: with a write-ahead log, a copy of the one file could miss the latest work.
  #prepareFile(create: boolean, migrations: Migration[]): void {
    const pragma = (name: string): number => this.#db.pragma(name, { simple: true }) as number;
    const isEmpty = pragma('page_count') === 0;
    if (isEmpty ? !create : pragma('application_id') !== APPLICATION_ID) {
      throw new UserError(`${this.path} ${causes.SQLITE_NOTADB}.`);
    }
    const found = pragma('user_version');
    if (found > migrations.length) {
      throw new UserError(
        `${this.path} has format version ${found}, and this Trihedral reads up to ${migrations.length}. Update Trihedral.`,
      );
    }
    // What is deleted is overwritten and its space given back, so that erased imagery is gone from the file.
    pragma('secure_delete = ON');
    if (found === migrations.length) return;

    // Pixels fill most of the file, and large pages store them faster.
    if (isEmpty) pragma('page_size = 16384');
    else this.run('VACUUM INTO ?', `${this.path}-format${found}-${Date.now()}.backup`);
    this.#db.pragma('auto_vacuum = FULL');
    if (!isEmpty) this.#db.exec('VACUUM');
    // A table that is made anew must not take the rows that refer to it along.
    this.#db.pragma('foreign_keys = OFF');
    this.transaction(() => {
      // Read again under the lock: another program may have got here first.
      for (const part of migrations.slice(pragma('user_version')).flat()) {
        if (typeof part === 'string') this.#db.exec(part);
        else part(this.#db);
      }
      pragma(`application_id = ${APPLICATION_ID}`);
      pragma(`user_version = ${migrations.length}`);
    });
    this.#db.pragma('foreign_keys = ON');
  }
}

/** The base of each group of queries. */
export class Queries {
  protected readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }
}

/** The live version's id, for use inside a query. */
export const LIVE = `(SELECT id FROM versions WHERE state = 'live')`;

/** Moves the project's clock on, and returns the stamp for a change to targets. */
export const tick = (sql: Sql): number => sql.column<number>('UPDATE clock SET now = now + 1 RETURNING now')[0];

/** Matches the members of a list that is bound as one JSON parameter. */
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';
