import { messageOf, UserError, userMessageOf } from '../errors.ts';

/** A result that can cross to another thread or process, where a thrown error would lose its class. */
export type Outcome<Value> = { value: Value } | { failure: string; forUser: boolean; stack?: string };

export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    const stack = error instanceof Error ? error.stack : undefined;
    const forUser = userMessageOf(error);
    return { failure: forUser ?? messageOf(error), forUser: forUser !== undefined, stack };
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('value' in outcome) return outcome.value;
  throw Object.assign(new (outcome.forUser ? UserError : Error)(outcome.failure), { stack: outcome.stack });
}
