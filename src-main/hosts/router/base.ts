import { implement, ORPCError, ValidationError, type AnyProcedure } from '@orpc/server';
import type { ZodType } from 'zod';
import type { MenuCommand, PathRequest } from '../../../src-preload/contract/app.ts';
import { contract } from '../../../src-preload/contract/index.ts';
import { PROJECT_HEADER } from '../../../src-preload/shared/doorway.ts';
import { isCancellation, userMessageOf } from '../../errors.ts';
import { logFault } from '../../log.ts';
import { validated } from '../../validation.ts';
import type { Workbench } from '../../workflows/workbench.ts';

/** What only a desktop host can do. */
export interface Desktop {
  pickPaths(request: PathRequest): Promise<string[]>;
  menuCommands(signal?: AbortSignal): AsyncIterable<MenuCommand>;
}

export interface Context {
  workbench: Workbench;
  desktop?: Desktop;
  reqHeaders?: Headers;
}

export const route = implement(contract).$context<Context>();

/** Refuses a call's bad input in plain words. */
export async function explainInput<Result>(call: {
  procedure: AnyProcedure;
  input: unknown;
  next: () => Promise<Result>;
}): Promise<Result> {
  try {
    return await call.next();
  } catch (error) {
    const isInvalid =
      error instanceof ORPCError && error.code === 'BAD_REQUEST' && error.cause instanceof ValidationError;
    if (isInvalid) validated(call.procedure['~orpc'].inputSchema as ZodType, call.input);
    throw error;
  }
}

/** Every window shares one open project. A call from one that has yet to see it change must not reach the new one. */
export function checkProject<Result>({ context, next }: { context: Context; next: () => Result }): Result {
  const meant = context.reqHeaders?.get(PROJECT_HEADER);
  if (meant) context.workbench.expectProject(decodeURIComponent(meant));
  return next();
}

/** Gives every failure a message that the interface can show. */
export async function explainFailures<Result>({ next }: { next: () => Promise<Result> }): Promise<Result> {
  try {
    return await next();
  } catch (error) {
    if (isCancellation(error)) throw new ORPCError('CANCELLED', { message: 'Cancelled.' });
    const message = userMessageOf(error);
    if (message) throw new ORPCError('BAD_REQUEST', { message });
    throw new ORPCError('INTERNAL_SERVER_ERROR', { message: logFault(error) });
  }
}
