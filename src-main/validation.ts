// A validator's own messages are for programmers ("Too small: expected number to be >=8"). These are for analysts.
import * as z from 'zod';
import { UserError } from './errors.ts';

const KINDS: Record<string, string> = {
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  string: 'text',
};

const nameOf = (path: PropertyKey[] = []): string =>
  path.filter((key) => typeof key === 'string').at(-1) ?? 'The value';

function demandOf(issue: z.core.$ZodRawIssue): string {
  const unit = issue.origin === 'string' ? ' characters long' : issue.origin === 'array' ? ' in number' : '';
  switch (issue.code) {
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}${unit}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'below'} ${issue.maximum}${unit}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_type':
      if (issue.input === undefined) return 'is missing';
      return issue.expected in KINDS ? `must be ${KINDS[issue.expected]}` : 'is of the wrong kind';
    default:
      return 'is not allowed';
  }
}

const plainWords =
  (titleOf: (field: string) => string | undefined): z.core.$ZodErrorMap =>
  (issue) => {
    if (issue.code === 'unrecognized_keys') return `There is no setting called ${issue.keys.join(' or ')}.`;
    const name = nameOf(issue.path);
    const title = titleOf(name);
    return `${title ? `${title} (${name})` : name} ${demandOf(issue)}.`;
  };

/** The value as the schema reads it, or a refusal that names each field at fault, by its title where it has one. */
export function validated<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const fields: Record<string, z.ZodType | undefined> = schema instanceof z.ZodObject ? schema.shape : {};
  const parsed = schema.safeParse(value, { error: plainWords((field) => fields[field]?.meta()?.title) });
  if (parsed.success) return parsed.data;
  throw new UserError(parsed.error.issues.map(({ message }) => message).join(' '));
}
