// Long work on the main thread, which must leave the window its turns.
import { setImmediate } from 'node:timers/promises';
import type { Project } from '../store/project.ts';
import { batchesOf } from './batches.ts';

/** The window gets a turn this often. */
const TURN_MS = 15;

/** So many rows are read or written in well under a turn. */
const BATCH_ROWS = 500;

/** A function, or a stand-in that runs it on another thread. */
export type Awaitable<Work extends (...args: never[]) => unknown> = (
  ...args: Parameters<Work>
) => ReturnType<Work> | Promise<ReturnType<Work>>;

const holding = new Set<Promise<unknown>>();

/** Long work pauses at its next turn until this is over. It would otherwise wait for the file's lock, and the window too. */
export function holdingTurns<Result>(work: Promise<Result>): Promise<Result> {
  const over: Promise<unknown> = Promise.allSettled([work]).then(() => holding.delete(over));
  holding.add(over);
  return work;
}

/** Lets waiting calls be served. One immediate is not enough: it may run before the event loop next looks for input. */
export async function nextTurn(): Promise<void> {
  await setImmediate();
  await setImmediate();
  await Promise.all(holding);
}

/** Maps items for as long as a turn lasts, and then lets waiting calls be served. */
export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let turnEnds = 0;
  for (const item of items) {
    if (performance.now() > turnEnds) turnEnds = await nextTurn().then(() => performance.now() + TURN_MS);
    results.push(work(item, results.length));
  }
  return results;
}

/** The same, for work that is cheaper on many rows at once. */
export const mapBatchesInTurns = <Row, Result>(rows: Row[], work: (batch: Row[]) => Result): Promise<Result[]> =>
  mapInTurns(batchesOf(rows, BATCH_ROWS), work);

/** Runs writes, which yield wherever they may be saved in part, in transactions that each last a turn. */
export async function saveInTurns(project: Project, writes: Iterator<void>): Promise<void> {
  for (let isDone = false; !isDone;) {
    await nextTurn();
    const turnEnds = performance.now() + TURN_MS;
    project.transaction(() => {
      while (!isDone && performance.now() < turnEnds) isDone = writes.next().done === true;
    });
  }
}
