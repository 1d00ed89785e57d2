// A confusion matrix as a picture and as a table.
import { max } from 'd3-array';
import { html } from 'hono/html';
import type { Evaluation, Share } from '../../../src-preload/contract/models.ts';
import { apartFrom, type Cell } from '../../../src-preload/shared/evaluation/matrix-cells.ts';
import { shadeOf } from '../../../src-preload/shared/evaluation/shades.ts';
import { measureOf } from '../../../src-preload/shared/evaluation/wording.ts';
import { csvOf } from '../../csv.ts';
import type { Markup } from '../../page.ts';

const CHARACTER_PX = 7;
const LINE_PX = 26;
const LONGEST_NAME = 28;

/** XML has no way to write these. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Noncharacter_Code_Point}]/gu, '\uFFFD');

function shortened(name: string): string {
  const letters = [...printable(name)];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join('')}…` : letters.join('');
}

/** True classes down and answers across. Only the `rows`, places in `evaluation.classes`, are drawn. */
export function matrixSvg(
  title: string,
  { classes }: Evaluation,
  cells: (Cell | undefined)[][],
  rows = [...classes.keys()],
): Markup {
  const columns = [...rows, classes.length];
  const names = columns.map((column) => shortened(classes[column]?.name ?? apartFrom(classes, 'unknown')));
  const left = LINE_PX + CHARACTER_PX * max(names, ({ length }) => length)!;
  const top = left + LINE_PX;
  const cellPx = Math.max(LINE_PX, 6 + CHARACTER_PX * (max(cells.flat(), (cell) => cell?.text.length) ?? 0));
  const [gridWidth, gridHeight] = [columns.length * cellPx, rows.length * LINE_PX];
  const [width, height] = [Math.max(left + gridWidth, CHARACTER_PX * (title.length + 4)), top + gridHeight];
  const [middleX, middleY] = [(x: number) => left + (x + 0.5) * cellPx, (y: number) => top + (y + 0.5) * LINE_PX];

  const filled = rows.flatMap((row, y) =>
    columns.flatMap((column, x) => {
      const cell = cells[row][column];
      if (!cell) return [];
      const { fill, ink } = shadeOf(cell, 'light');
      // prettier-ignore
      return html`<g><title>${printable(cell.title)}</title><rect x="${left + x * cellPx}" y="${top + y * LINE_PX}" width="${cellPx - 1}" height="${LINE_PX - 1}" fill="${fill}"/><text x="${middleX(x)}" y="${middleY(y)}" dy="0.3em" text-anchor="middle" fill="${ink}">${cell.text}</text></g>`;
    }),
  );
  const rules = [
    ...columns.map((_, x) => `M${left + (x + 1) * cellPx - 0.5} ${top}v${gridHeight}`),
    ...rows.map((_, y) => `M${left} ${top + (y + 1) * LINE_PX - 0.5}h${gridWidth}`),
  ];
  return html`<svg
    xmlns="http://www.w3.org/2000/svg"
    width="${width}"
    height="${height}"
    viewBox="0 0 ${width} ${height}"
    font-family="system-ui, sans-serif"
    font-size="11"
    fill="#171c24"
  >
    <rect width="${width}" height="${height}" fill="#fff" />
    <text y="14" font-size="13" font-weight="600">${title}</text>
    <text x="${left - 6}" y="${top - 8}" text-anchor="end" fill="#505b6b">true \\ answer</text>
    <rect x="${left}" y="${top}" width="${gridWidth}" height="${gridHeight}" fill="#f3f5f8" />
    <path d="${rules.join('')}" stroke="#fff" />
    ${names.map((name, x) => html`<text transform="translate(${middleX(x)} ${top - 6}) rotate(-90)" dy="0.3em">${name}</text>`)}
    ${rows.map((_, y) => html`<text x="${left - 6}" y="${middleY(y)}" dy="0.3em" text-anchor="end">${names[y]}</text>`)}
    ${filled}
  </svg>`;
}

const valueOf = (measure: Share | string): number | null => (typeof measure === 'string' ? null : measure.value);

/** A row for each true class: its count of each answer, then its recall and precision as shares. */
export function matrixCsv({ classes, counts }: Evaluation): string {
  const [first, ...last] = ['true class', 'unknown', 'recall', 'precision'].map((heading) =>
    apartFrom(classes, heading),
  );
  return csvOf(
    [first, ...classes.map(({ name }) => name), ...last],
    classes.map((entry, row) => [
      entry.name,
      ...counts[row],
      valueOf(measureOf(entry, 'recall')),
      valueOf(measureOf(entry, 'precision')),
    ]),
  );
}
