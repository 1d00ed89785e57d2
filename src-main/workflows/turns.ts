import { setImmediate } from 'node:timers/promises';

/** Lets waiting calls be served. One immediate is not enough: it may run before the event loop next looks for input. */
export async function nextTurn(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
