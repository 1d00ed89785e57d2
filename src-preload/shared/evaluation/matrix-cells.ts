// What each cell of a confusion matrix, or of the difference of two, shows.
import { sum } from 'd3-array';
import type { Evaluation } from '../../contract/models.ts';
import { counted, signed } from '../words.ts';

/** Past this many classes a matrix no longer fits a small screen, so it starts with those that have errors. */
export const MANY_CLASSES = 20;

export interface Cell {
  text: string;
  /** The same in a sentence. */
  title: string;
  tone: 'right' | 'wrong';
  /** Of its row's chips. */
  share: number;
}

/** The heading of a column that is no class's. It is put in brackets where a class has that very name. */
export function apartFrom(classes: { name: string }[], heading: string): string {
  return classes.some(({ name }) => name.toLowerCase() === heading) ? apartFrom(classes, `(${heading})`) : heading;
}

export const cellName = ({ classes }: Evaluation, row: number, column: number): string =>
  `${classes[row].name} called ${classes[column]?.name ?? apartFrom(classes, 'unknown')}`;

/** For a class that the model has not learned, "unknown" is the right answer. */
const isRight = ({ classes }: Evaluation, row: number, column: number): boolean =>
  column === (classes[row].inModel ? row : classes.length);

/** In whole per cent, with neither a stray chip rounded to 0 nor a missed one to 100. */
export const wholePercent = (share: number): string =>
  share > 0 && share < 0.005 ? '<1' : String(Math.min(Math.round(share * 100), share < 1 ? 99 : 100));

/** cells[truth][answer]. An empty cell is undefined. */
export function cellsOf(evaluation: Evaluation, rowShares: boolean): (Cell | undefined)[][] {
  return evaluation.counts.map((counts, row) => {
    const total = sum(counts);
    return counts.map((chips, column) => {
      if (chips === 0) return undefined;
      return {
        text: rowShares ? wholePercent(chips / total) : String(chips),
        title: `${cellName(evaluation, row, column)}: ${chips} of ${counted(total, 'chip')}`,
        tone: isRight(evaluation, row, column) ? 'right' : 'wrong',
        share: chips / total,
      };
    });
  });
}

export function differenceOf(after: Evaluation, before: Evaluation, rowShares: boolean): (Cell | undefined)[][] {
  return after.counts.map((counts, row) => {
    const total = Math.max(sum(counts), sum(before.counts[row]));
    return counts.map((chips, column) => {
      const earlier = before.counts[row][column];
      const change = chips - earlier;
      if (change === 0) return undefined;
      const share = Math.abs(change) / total;
      const text = rowShares ? signed(change)[0] + wholePercent(share) : signed(change);
      return {
        text,
        title: `${cellName(after, row, column)}: ${text}, from ${earlier} to ${counted(chips, 'chip')}`,
        tone: isRight(after, row, column) === change > 0 ? 'right' : 'wrong',
        share,
      };
    });
  });
}

/** The classes that take part in an error of any of these evaluations, which have the same rows. */
export function confusedClasses(evaluations: Evaluation[]): number[] {
  const confused = new Set<number>();
  for (const evaluation of evaluations) {
    evaluation.counts.forEach((counts, row) =>
      counts.forEach((chips, column) => {
        if (chips > 0 && !isRight(evaluation, row, column)) confused.add(row).add(column);
      }),
    );
  }
  return [...evaluations[0].classes.keys()].filter((index) => confused.has(index));
}
