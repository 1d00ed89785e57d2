import Database from 'better-sqlite3';
import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { UserError } from '../errors.ts';
import { Damaged } from './damage.ts';
import { openFile, type OpenFile, type OpenOptions } from './open-file.ts';
import { migrations as releasedMigrations, type Migration } from './schema/migrations.ts';

/** The pages that a backup copies before other work has a turn. */
const COPIED_PAGES = 256;

const causes: Record<string, string> = {
  SQLITE_NOTADB: 'is not a Trihedral project',
  SQLITE_FULL: 'could not be saved, because the disk is full. It is as it was before this step',
  SQLITE_READONLY: 'cannot be changed, because it or its folder is read-only',
  SQLITE_CANTOPEN: 'cannot be opened. Check that you may write to it and to its folder',
  SQLITE_BUSY: 'is being changed by another program. Try again when that has finished',
  SQLITE_IOERR: 'could not be read or written. Check the disk and its free space',
};

function explained(error: unknown, path: string): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  const code = error.code.split('_', 2).join('_');
  if (code === 'SQLITE_CORRUPT') return new Damaged(path, 'some of its pages cannot be read', { cause: error });
  return code in causes ? new UserError(`${path} ${causes[code]}.`, { cause: error }) : error;
}

const inodeAt = (path: string): bigint | undefined => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

async function flush(path: string): Promise<void> {
  await using file = await open(path, 'r+');
  await file.sync();
}

type Values = unknown[];

/** One connection to a project file: prepared statements, transactions, and errors in the analyst's words. */
export class Sql {
  readonly path: string;
  /** Called after each transaction that is not part of another. */
  onCommit?: () => void;
  readonly #file: OpenFile;
  readonly #db: Database.Database;
  readonly #inode?: bigint;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(
    path: string,
    { migrations = releasedMigrations, ...options }: OpenOptions & { migrations?: Migration[] } = {},
  ) {
    this.path = path;
    this.#file = this.#explained(() => openFile(path, migrations, options));
    this.#db = this.#file.db;
    if (this.#db.name === path) this.#inode = inodeAt(path);
  }

  /** Whether another connection to its path would reach this very file: not a copy, nor one that has taken its place. */
  isAtItsPath(): boolean {
    return this.#inode !== undefined && this.#inode === inodeAt(this.path);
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

  /** Reads what a row holds. The program wrote it, so if `read` fails or gives nothing, the file is at fault. */
  verified<Value>(finding: string | (() => string), read: () => Value | undefined | false): Value {
    let [value, cause]: [Value | undefined | false, unknown] = [undefined, undefined];
    try {
      value = read();
    } catch (error) {
      cause = error;
    }
    if (value === undefined || value === false)
      throw new Damaged(this.path, typeof finding === 'string' ? finding : finding(), { cause });
    return value;
  }

  /** A copy of one state of the file. No lock is held between its steps. `onProgress` may throw, to cancel it. */
  async copyTo(path: string, onProgress: (fraction: number) => void): Promise<void> {
    let [pages, remainedBefore] = [COPIED_PAGES, Infinity];
    let [flushing, isFlushed]: [Promise<unknown> | undefined, boolean] = [undefined, false];
    const progress = ({ totalPages, remainingPages }: Database.BackupMetadata): number => {
      onProgress(1 - remainingPages / totalPages);
      // The last step flushes the copy on this thread, so the rest is flushed before it, on another.
      if (remainingPages <= pages && !isFlushed) {
        flushing ??= Promise.allSettled([flush(path)]).then(() => (isFlushed = true));
        return 0;
      }
      // Another program's change starts it again. Longer steps let it finish even so.
      if (remainingPages >= remainedBefore) pages = Math.min(2 * pages, totalPages);
      remainedBefore = remainingPages;
      return pages;
    };
    await this.#db.backup(path, { progress }).catch((error: unknown) => {
      const isOfCopy = error instanceof Database.SqliteError && /^SQLITE_(FULL|IOERR|CANTOPEN)/.test(error.code);
      throw isOfCopy
        ? new UserError(`${path} cannot be written. Check the disk and its free space.`, { cause: error })
        : explained(error, this.path);
    });
  }

  close(): void {
    this.#file.close();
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
      throw explained(error, this.path);
    }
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
