import { stringify } from 'csv-stringify/sync';

export type Field = string | number | null | undefined;

/**
 * Rows as CSV that a spreadsheet opens safely: text that would run as a formula stays text, and numbers stay numbers.
 * Those that are not its start get no header.
 */
export function csvOf(columns: string[], rows: Record<string, Field>[] | Field[][], isStart = true): string {
  // Excel needs the byte order mark to read UTF-8.
  return stringify(rows, {
    columns,
    header: isStart,
    bom: isStart,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
