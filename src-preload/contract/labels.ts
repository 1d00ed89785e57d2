import { oc } from '@orpc/contract';
import * as z from 'zod';
import { LabelFormat, Rejection } from '../shared/terms.ts';

export const LabelExportRequest = z.object({
  format: LabelFormat,
  path: z.string().min(1),
  /** Allows a file to be replaced. A folder that holds anything never is. */
  overwrite: z.boolean().optional(),
  /** A set gets copies of the source files, and not the 8-bit pictures that most tools need. */
  keepOriginals: z.boolean().optional(),
});
export type LabelExportRequest = z.infer<typeof LabelExportRequest>;

export const LabelExportResult = z.object({
  labels: z.int(),
  /** Labels that went with the rest of their scene, and so into the other role. */
  changedRoles: z.int().optional(),
  /** Source images that could not be read. */
  rejected: z.array(Rejection),
});
export type LabelExportResult = z.infer<typeof LabelExportResult>;

export const labels = {
  export: oc.input(LabelExportRequest).output(LabelExportResult),
};
