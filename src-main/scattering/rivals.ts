// Other accounts of what a centre explains. A greedy search settles on a shape before it has seen the neighbours, and no
// gradient leads from one shape to another.
import type { Guesser } from './guess.ts';
import { cellsApart, draw, type Centre } from './model.ts';
import type { Problem } from './refine.ts';

/** First guesses at centres that might take the place of `old`. */
export interface Rival {
  old: Centre[];
  fresh: Centre[];
}

/** A line shorter than this many resolution cells may be two points. */
const SHORT_LINE_CELLS = 6.5;

/** Runs `work` while some centres are put back into the residual, or with a `sign` of −1, taken from it. */
export function restored<Result>({ field, aperture }: Problem, group: Centre[], work: () => Result, sign = 1): Result {
  draw(field, group, aperture, sign);
  const result = work();
  draw(field, group, aperture, -sign);
  return result;
}

/** A point as a line, and a line as one point or two. */
function reshaped({ aperture }: Problem, guesser: Guesser, centre: Centre, maySplit: boolean): Centre[][] {
  const { column, length } = centre;
  if (length === 0) return [[guesser.line(centre).centre]].filter(([line]) => line.length > 0);
  const offsets = maySplit && length * aperture.cross.width < SHORT_LINE_CELLS ? [[0], [-1 / 3, 1 / 3]] : [[0]];
  return offsets.map((shares) => shares.map((share) => guesser.point({ ...centre, column: column + share * length })));
}

/** Two lines that overlap are often one line, with a point beyond either of its ends. */
function untangled(problem: Problem, guesser: Guesser, lines: Centre[]): Centre[][] {
  const cell = 1 / problem.aperture.cross.width;
  const left = Math.min(...lines.map(({ column, length }) => column - length / 2)) + cell;
  const right = Math.max(...lines.map(({ column, length }) => column + length / 2)) - cell;
  return [
    [left, right],
    [right, left],
  ].map(([pointColumn, lineColumn]) => {
    const point = guesser.point({ ...lines[0], column: pointColumn });
    return [point, restored(problem, [point], () => guesser.line({ ...lines[0], column: lineColumn }).centre, -1)];
  });
}

/** The rivals of a centre, alone or with one of its `neighbours`, which come nearest first. Only with `freeCount` are any more or fewer than the old. */
export function rivalsOf(
  problem: Problem,
  guesser: Guesser,
  centre: Centre,
  neighbours: Centre[],
  freeCount: boolean,
): Rival[] {
  const { aperture } = problem;
  const instead = (old: Centre[], guess: () => Centre[][]): Rival[] =>
    restored(problem, old, guess).map((fresh) => ({ old, fresh }));
  const rivals = instead([centre], () => reshaped(problem, guesser, centre, freeCount));

  const inRow = neighbours.find(({ row }) => Math.abs(row - centre.row) * aperture.range.width < 0.5);
  if (inRow && freeCount) rivals.push(...instead([centre, inRow], () => [[guesser.line(centre).centre]]));

  const longer = neighbours.find((other) => other.length > centre.length && cellsApart(centre, other, aperture) < 1);
  if (longer && centre.length > 0) {
    rivals.push(...instead([centre, longer], () => untangled(problem, guesser, [centre, longer])));
  }
  return rivals;
}
