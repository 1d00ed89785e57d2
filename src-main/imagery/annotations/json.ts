import * as z from 'zod';
import { messageOf, UserError } from '../../errors.ts';

/** Tools disagree on whether an id is a number or a string, even within one file. */
export const Id = z.union([z.string(), z.number()]).transform(String);

const STRING_OR_NOT_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/gs;

/** Python writes NaN and Infinity, which JSON lacks. They are read as null, and so spoil only what they stand in. */
export function parseJson(text: string): unknown {
  try {
    const strict = /NaN|Infinity/.test(text)
      ? text.replace(STRING_OR_NOT_FINITE, (_, string?: string) => string ?? 'null')
      : text;
    return JSON.parse(strict);
  } catch (error) {
    throw new UserError(`the JSON is broken: ${messageOf(error)}`);
  }
}

export function causeOf({ issues: [issue] }: z.ZodError): string {
  return issue.path.length > 0 ? `${issue.path.join('.')} is missing or of the wrong kind` : 'it is not an object';
}

export function shaped<Value>(schema: z.ZodType<Value>, value: unknown, preamble = ''): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw new UserError(preamble + causeOf(error));
  return data;
}
