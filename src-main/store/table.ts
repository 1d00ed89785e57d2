import { IN_LIST, Queries } from './database.ts';

/** New values for some fields of one row. */
export type Patch<Row> = { id: number } & Partial<Row>;

type Raw = Record<string, unknown>;

/** Fields may come from the log in a project's file, so nothing but their letters reaches a query. */
const columnOf = (field: string): string =>
  field.replace(/[^a-z]/gi, '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** A table whose rows are read and written by field, which is how the undo log knows them. */
export abstract class Table<Row extends { id: number }> extends Queries {
  protected abstract readonly table: string;
  protected readonly jsonFields: string[] = [];

  /** In the order given, without those that are gone. */
  read<Field extends keyof Row & string>(ids: number[], fields: readonly Field[]): Pick<Row, Field | 'id'>[] {
    const rows = this.sql.all<Raw>(
      `SELECT row.id, ${this.#selection(fields)} FROM json_each(?) AS list CROSS JOIN ${this.table} AS row
       ON row.id = list.value ORDER BY list.key`,
      JSON.stringify([...new Set(ids)]),
    );
    return rows.map((row) => this.#parsed(row, fields) as Pick<Row, Field | 'id'>);
  }

  /** These rows, gathered by the values that they have in these fields. */
  gather(ids: number[], fields: string[]): { ids: number[]; values: Partial<Row> }[] {
    const rows = this.sql.all<Raw & { ids: string }>(
      `SELECT json_group_array(id) AS ids, ${this.#selection(fields)} FROM ${this.table} AS row
       WHERE id ${IN_LIST} GROUP BY ${fields.map(columnOf).join(', ')}`,
      JSON.stringify(ids),
    );
    return rows.map(({ ids, ...row }) => ({ ids: JSON.parse(ids) as number[], values: this.#parsed(row, fields) }));
  }

  /** Outside the undo log. */
  write(ids: number[], values: Partial<Row>): void {
    const [columns, bound] = this.#bound(values);
    const query = `UPDATE ${this.table} SET ${columns.join(' = ?, ')} = ? WHERE id ${IN_LIST}`;
    this.sql.run(query, ...bound, JSON.stringify(ids));
  }

  protected insert(values: Partial<Row>): number {
    const [columns, bound] = this.#bound(values);
    const query = `INSERT INTO ${this.table} (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    return this.sql.run(query, ...bound);
  }

  #selection(fields: readonly string[]): string {
    return fields.map((field) => `row.${columnOf(field)} AS "${field}"`).join(', ');
  }

  #parsed(row: Raw, fields: readonly string[]): Partial<Row> {
    for (const field of fields) {
      if (this.jsonFields.includes(field)) row[field] = JSON.parse(row[field] as string);
    }
    return row as Partial<Row>;
  }

  #bound(values: Raw): [columns: string[], bound: unknown[]] {
    const given = Object.keys(values).filter((field) => values[field] !== undefined);
    const isJson = (field: string): boolean => this.jsonFields.includes(field) && values[field] !== null;
    return [given.map(columnOf), given.map((field) => (isJson(field) ? JSON.stringify(values[field]) : values[field]))];
  }
}
