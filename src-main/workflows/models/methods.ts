import * as z from 'zod';
import type { MethodSummary } from '../../../src-preload/contract/models.ts';
import { methods } from '../../recognition/methods.ts';

type Field = MethodSummary['settings'][number];

/** Each method with its settings, as a form or a help text needs them. */
export function describeMethods(): MethodSummary[] {
  return Object.entries(methods).map(([name, { summary, settings }]) => ({
    name,
    summary,
    settings: Object.entries(z.toJSONSchema(settings).properties ?? {}).map(([key, property]) => {
      const field = property as z.core.JSONSchema.JSONSchema;
      return {
        name: key,
        title: field.title ?? key,
        description: field.description ?? '',
        type: field.type as Field['type'],
        default: field.default as Field['default'],
        minimum: field.minimum ?? (field.exclusiveMinimum as number | undefined),
        maximum: field.maximum,
        choices: field.enum as string[] | undefined,
      };
    }),
  }));
}
