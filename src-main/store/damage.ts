// Finding damage that SQLite would read past: it keeps no checksums, and takes a zeroed row for an empty one.
import Database from 'better-sqlite3';
import { UserError } from '../errors.ts';

export class Damaged extends UserError {
  /** What is damaged, as a sentence without its stop. */
  readonly finding: string;

  constructor(path: string, finding: string, options?: ErrorOptions) {
    super(`${path} is damaged: ${finding}. Restore it from a backup.`, options);
    this.finding = finding;
  }
}

/** These fill nearly all of the file. Each of their rows is checked against its own hash or checksum as it is read. */
const BULK_TABLES = ['area_shapes', 'chip_pixels', 'chip_textures', 'evidence', 'learned', 'parts', 'scatterers'];

const column = <Value>(db: Database.Database, sql: string): Value[] => db.prepare(sql).pluck().all() as Value[];

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

const tablesOf = (db: Database.Database): string[] => column(db, `SELECT name FROM sqlite_schema WHERE type = 'table'`);

/** The first table of records whose pages are not sound. It reads no pixels, so it is quick enough for every opening. */
export function brokenTable(db: Database.Database): string | undefined {
  // Conditions on values take most of the time, and add nothing.
  db.pragma('ignore_check_constraints = ON');
  const broken = tablesOf(db).find(
    (table) => !BULK_TABLES.includes(table) && db.pragma(`quick_check(${quoted(table)})`, { simple: true }) !== 'ok',
  );
  db.pragma('ignore_check_constraints = OFF');
  return broken;
}

/** A long text fills pages of its own, in which SQLite looks at nothing. */
function holdsZeroedText(db: Database.Database, table: string): boolean {
  const columns = db.pragma(`table_info(${quoted(table)})`) as { name: string; type: string }[];
  const tests = columns
    .filter(({ type }) => type === 'TEXT')
    .map(({ name }) => `instr(CAST(${quoted(name)} AS BLOB), zeroblob(8))`);
  return (
    tests.length > 0 && column(db, `SELECT 1 FROM ${quoted(table)} WHERE ${tests.join(' OR ')} LIMIT 1`).length > 0
  );
}

/** A worker task: what is wrong with the file's pages, indexes and references. It reads the whole file. */
export function structuralDamage(path: string): string[] {
  const db = new Database(path, { readonly: true });
  try {
    const faults = column<string>(db, 'PRAGMA integrity_check(10)').flatMap((text) => text.split('\n'));
    if (faults[0] !== 'ok')
      return faults.filter((line) => !line.startsWith('***')).map((line) => `SQLite finds: ${line}`);
    const orphans = column<string>(db, 'SELECT DISTINCT "table" FROM pragma_foreign_key_check');
    return [
      ...orphans.map((table) => `the table ${table} refers to rows that are gone`),
      ...tablesOf(db).flatMap((table) => (holdsZeroedText(db, table) ? `the table ${table} holds zeroed text` : [])),
    ];
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code.startsWith('SQLITE_CORRUPT'))
      return [`SQLite finds: ${error.message}`];
    throw error;
  } finally {
    db.close();
  }
}
