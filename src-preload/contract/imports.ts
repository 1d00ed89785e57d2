import { oc } from '@orpc/contract';
import * as z from 'zod';
import { ClassName, ReadOptions, Rejection, Role } from '../shared/terms.ts';

export const ImportRequest = z.object({
  paths: z.array(z.string()).min(1),
  /** These two override what the folders say. A null label imports everything unlabelled. */
  role: Role.optional(),
  label: ClassName.nullable().optional(),
  options: ReadOptions.optional(),
});
export type ImportRequest = z.infer<typeof ImportRequest>;

export const ImportPreview = z.object({
  /** `boxes` counts the annotated objects in the files. A null role is chosen by the app. */
  groups: z.array(z.object({ label: z.string().nullable(), role: Role.nullable(), files: z.int(), boxes: z.int() })),
  rejected: z.array(Rejection),
});
export type ImportPreview = z.infer<typeof ImportPreview>;

export const ImportResult = z.object({
  /** New chips, and new scenes that came without annotations. */
  imported: z.int(),
  /** Chips and scenes that the project already held. */
  duplicates: z.int(),
  rejected: z.array(Rejection),
  scenes: z.int(),
  /** Duplicates that the project holds under another label, which it keeps. */
  conflicts: z.array(Rejection),
  /** Lists the new chips, as a filter. */
  importId: z.int(),
});
export type ImportResult = z.infer<typeof ImportResult>;

/** The chips that came in together. `source` is that of one of them. */
export const ImportSummary = z.object({ id: z.int(), chips: z.int(), source: z.string() });
export type ImportSummary = z.infer<typeof ImportSummary>;

export const imports = {
  /** Newest first. */
  list: oc.output(z.array(ImportSummary)),
  preview: oc.input(ImportRequest).output(ImportPreview),
  run: oc.input(ImportRequest).output(ImportResult),
};
