import { eventIterator, oc } from '@orpc/contract';
import * as z from 'zod';
import { TrainingCurves } from '../shared/terms.ts';

export const RunningJob = z.object({
  id: z.int(),
  title: z.string(),
  /** The scene that it works on. */
  sceneId: z.int().optional(),
  stage: z.string(),
  /** Left out while the amount of work is not known. */
  fraction: z.number().optional(),
  /** Only while a network is being trained. */
  curves: TrainingCurves.optional(),
});
export type RunningJob = z.infer<typeof RunningJob>;

export const OpenProject = z.object({
  path: z.string(),
  name: z.string(),
  /** Grows with every change to the project: whatever was fetched under an older one may be out of date. */
  revision: z.int(),
  live: z.object({ version: z.int(), method: z.string(), classCount: z.int(), hasDetector: z.boolean() }).nullable(),
  candidateCount: z.int(),
  /** It is the demo, whose imagery is not real. */
  simulated: z.boolean(),
  /** What undo and redo would do, in words. */
  undo: z.string().nullable(),
  redo: z.string().nullable(),
});
export type OpenProject = z.infer<typeof OpenProject>;

export const Status = z.object({
  project: OpenProject.nullable(),
  jobs: z.array(RunningJob),
  /** `detail` is the device once the compute process is ready, and the cause if it failed. */
  compute: z.object({ state: z.enum(['starting', 'ready', 'failed']), detail: z.string() }),
  /** The system user, who decides unless another name is given. */
  user: z.string(),
});
export type Status = z.infer<typeof Status>;

export const MenuCommand = z.enum([
  'new-project',
  'open-project',
  'close-project',
  'check-or-back-up',
  'import',
  'import-model',
  'export-model',
  'undo',
  'redo',
  'shortcuts',
]);
export type MenuCommand = z.infer<typeof MenuCommand>;

export const PathRequest = z.object({
  title: z.string(),
  /** `files` and `folders` allow several. `save` asks before it names a file that exists. */
  mode: z.enum(['file', 'files', 'folders', 'save']),
  /** Without the dot. */
  extension: z.string().optional(),
  suggestedName: z.string().optional(),
  /** A vendor's product may be chosen by its folder, like a file. */
  products: z.boolean().optional(),
});
export type PathRequest = z.infer<typeof PathRequest>;

export const FolderListing = z.object({
  path: z.string(),
  parent: z.string().nullable(),
  /** It is a vendor's product, as an entry may be. Both are told only where they are asked for. */
  product: z.boolean(),
  entries: z.array(z.object({ name: z.string(), path: z.string(), folder: z.boolean(), product: z.boolean() })),
});
export type FolderListing = z.infer<typeof FolderListing>;

export const Finding = z.object({
  name: z.string(),
  /** Something `optional` is absent, but everything works without it. */
  state: z.enum(['found', 'optional', 'missing']),
  detail: z.string(),
  remedy: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

export const app = {
  doctor: oc.output(z.array(Finding)),
  status: oc.output(Status),
  /** The status now, and again whenever it changes. */
  watch: oc.output(eventIterator(Status)),
  /** The call that started the job then fails with the code `CANCELLED`. */
  cancel: oc.input(z.object({ jobId: z.int() })),
  /** Choices from the native menu. There are none in a browser. */
  menu: oc.output(eventIterator(MenuCommand)),
  /** Shows a native dialog. Null where the host has none: the page then shows its own, on `listFolder`. */
  pickPaths: oc.input(PathRequest).output(z.array(z.string()).nullable()),
  /** With no path, the folder in which the app was started. */
  listFolder: oc
    .input(PathRequest.pick({ products: true }).extend({ path: z.string().optional() }))
    .output(FolderListing),
};

export { PROJECT_EXTENSION } from '../shared/constants.ts';

export const ProjectCheck = z.object({
  /** How many were read. */
  chips: z.int(),
  versions: z.int(),
  damage: z.array(z.string()),
  lostScenes: z.array(z.object({ path: z.string(), state: z.enum(['missing', 'changed']) })),
});
export type ProjectCheck = z.infer<typeof ProjectCheck>;

export const projects = {
  recent: oc.output(z.array(z.object({ path: z.string(), name: z.string(), openedAt: z.string() }))),
  open: oc.input(z.object({ path: z.string() })),
  /** With no path, it is given a free name in the user's Trihedral folder. It never replaces a file. */
  create: oc.input(z.object({ path: z.string().optional() })),
  close: oc,
  check: oc.output(ProjectCheck),
  /** To a new file, whose check it gives. */
  backUp: oc.input(z.object({ path: z.string() })).output(ProjectCheck),
};
