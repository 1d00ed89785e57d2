import { stringify } from 'csv-stringify/sync';

type Field = string | number | null | undefined;

/** Rows as CSV that a spreadsheet opens safely: text that would run as a formula stays text, and numbers stay numbers. */
export function csvOf(columns: string[], rows: Record<string, Field>[] | Field[][]): string {
  // Excel needs the byte order mark to read UTF-8.
  return stringify(rows, {
    columns,
    header: true,
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
