import { oc } from '@orpc/contract';
import * as z from 'zod';
import { ClassFolders, ClassName, ReadOptions, Rejection, Role, SiteName, Time } from '../shared/terms.ts';

export const ImportRequest = z.object({
  paths: z.array(z.string()).min(1),
  /** These two override what the folders say. A null label imports everything unlabelled. */
  role: Role.optional(),
  label: ClassName.nullable().optional(),
  classFolders: ClassFolders.optional(),
  options: ReadOptions.optional(),
  /** Its images are passes over this site, however small they are. */
  site: SiteName.optional(),
  /** Of the scenes whose files state none. */
  time: Time.optional(),
});
export type ImportRequest = z.infer<typeof ImportRequest>;

export const ImportResult = z.object({
  /** New chips, and new scenes that came without annotations. */
  imported: z.int(),
  /** Chips and scenes that the project already held. They keep their labels, boxes and geometry. */
  duplicates: z.int(),
  /** Those duplicates that gained a label or a role that they lacked. */
  updated: z.int(),
  /** Annotated boxes that stay out, since they were removed from the project. */
  skipped: z.int(),
  /** Scenes whose files had gone, and were found among these. */
  relinked: z.int(),
  rejected: z.array(Rejection),
  scenes: z.int(),
  /** Other tools' detections, which wait in their scenes to be reviewed. */
  detections: z.int(),
  /** Duplicates that the project holds under another label, which it keeps. */
  conflicts: z.array(Rejection),
  /** Lists the new chips, as a filter. */
  importId: z.int(),
  /** Its step of undo. Null where it changed nothing. */
  step: z.int().nullable(),
});
export type ImportResult = z.infer<typeof ImportResult>;

export const PreviewRequest = ImportRequest.extend({
  /** A first look, which takes every file for sound and new. */
  byNames: z.boolean().optional(),
});
export type PreviewRequest = z.infer<typeof PreviewRequest>;

export const ImportPreview = ImportResult.pick({
  imported: true,
  duplicates: true,
  scenes: true,
  detections: true,
  rejected: true,
}).extend({
  /** The new chips. A label that only duplicates have is here with none. */
  groups: z.array(
    z.object({
      label: z.string().nullable(),
      /** The project's class that takes this label, which a merge or another spelling may name otherwise. Null if new. */
      becomes: z.string().nullable(),
      /** That class is left out of models. */
      retired: z.boolean(),
      /** Null is chosen by the app. */
      role: Role.nullable(),
      files: z.int(),
      /** The annotated objects in the files. */
      boxes: z.int(),
    }),
  ),
});
export type ImportPreview = z.infer<typeof ImportPreview>;

/** The chips that came in together. `source` is that of one of them. */
export const ImportSummary = z.object({ id: z.int(), chips: z.int(), source: z.string() });
export type ImportSummary = z.infer<typeof ImportSummary>;

export const imports = {
  /** Newest first. */
  list: oc.output(z.array(ImportSummary)),
  preview: oc.input(PreviewRequest).output(ImportPreview),
  /** One step of undo. If it fails or is cancelled, nothing is imported. */
  run: oc.input(ImportRequest).output(ImportResult),
};
