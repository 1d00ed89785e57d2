// Results go to standard output, and everything else to standard error.
import type { Answer, Rejection } from '../../../src-preload/shared/terms.ts';
import { percent } from '../../../src-preload/shared/words.ts';
import { systemCauseOf } from '../../errors.ts';

/** A file or class name must not be able to drive the terminal. */
function harmless(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD');
}

let isShowingProgress = false;
let canPrint = true;
let onlyPrints = false;

/** For a run that saves nothing, and so has no reason to go on once its results cannot be printed. */
export function endWhenUnread(): void {
  onlyPrints = true;
}

/** A reader such as `head` may stop listening, which is no fault. What the command was to save, it still saves. */
export function watchOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (canPrint && error.code !== 'EPIPE') {
      warn(`The results cannot be printed: ${systemCauseOf(error) ?? error.message}.`);
      process.exitCode = 1;
    }
    canPrint = false;
    if (onlyPrints) process.exit();
  });
}

export function clearProgress(): void {
  if (isShowingProgress) process.stderr.write('\r\x1b[K');
  isShowingProgress = false;
}

export function showProgress(stage: string, fraction?: number): void {
  if (!process.stderr.isTTY) return;
  const line = harmless(stage) + (fraction === undefined ? '' : ` ${Math.floor(100 * fraction)}%`);
  process.stderr.write(`\r${line.slice(0, process.stderr.columns - 1)}\x1b[K`);
  isShowingProgress = true;
}

/** Prints one JSON object a line with `--json`, and otherwise what `describe` makes of them. */
export function print<Result>(
  { json }: { json?: boolean },
  results: Result[],
  describe: (results: Result[]) => string,
): void {
  clearProgress();
  const text = json ? results.map((result) => JSON.stringify(result)).join('\n') : harmless(describe(results));
  if (text !== '' && canPrint) process.stdout.write(`${text}\n`);
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`${harmless(message)}\n`);
}

/** The command goes on, but its exit status will not be 0. */
export function reportRejections(rejections: Rejection[]): void {
  for (const { path, reason } of rejections) {
    warn(`${path}: ${reason}`);
    process.exitCode = 1;
  }
}

/** Columns padded to one width. Those whose cells are all figures are aligned to the right. */
export function table(header: string[], rows: (string | number)[][]): string {
  const cells = [header, ...rows.map((row) => row.map(String))];
  const columns = header.map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[column].length), 0),
    isNumeric: cells.slice(1).every((row) => /^[-+±·\d.,% ]*$/.test(row[column])),
  }));
  const padded = (cell: string, column: number): string =>
    cell[columns[column].isNumeric ? 'padStart' : 'padEnd'](columns[column].width);
  return cells.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

export function answerText({ best, label, possibly, confidence }: Answer): string {
  if (label !== null) return `${label} (${percent(confidence)})`;
  return possibly === null ? `unknown (nearest: ${best})` : `possibly ${possibly}`;
}
