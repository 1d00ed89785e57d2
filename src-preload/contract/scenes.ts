import { eventIterator, oc } from '@orpc/contract';
import * as z from 'zod';
import {
  Box,
  ClassName,
  DetectionSettings,
  Geometry,
  ReadOptions,
  Rejection,
  Remap,
  Stretch,
} from '../shared/terms.ts';
import { GreyImage, Mark } from './chips.ts';

export const SceneSummary = z.object({
  id: z.int(),
  path: z.string(),
  width: z.int(),
  height: z.int(),
  boxes: z.int(),
});
export type SceneSummary = z.infer<typeof SceneSummary>;

export const SceneView = z.object({
  state: z.literal('ready'),
  id: z.int(),
  /** Names these pixels: it differs for another file, band or pixel scale. */
  key: z.string(),
  format: z.string(),
  width: z.int(),
  height: z.int(),
  complex: z.boolean(),
  bands: z.array(z.string()),
  band: z.string(),
  metadata: z.record(z.string(), z.string()),
  /** What the file says, which comes before what the user has said in `options`. */
  fileGeometry: Geometry,
  options: ReadOptions,
  /** Bins of equal width, in dB of amplitude. */
  histogram: z.object({ lowDb: z.number(), highDb: z.number(), counts: z.array(z.int()) }),
  stretches: z.record(Remap, Stretch),
  /** The remap to start with. */
  remap: Remap,
  /** Below this row, tiles above level 1 are rough until `refine` has passed it. */
  refinedRows: z.int(),
});
export type SceneView = z.infer<typeof SceneView>;

/** There is no file at the scene's path, or the file there is another. */
export const LostScene = z.object({ state: z.enum(['missing', 'changed']), id: z.int() });
export type LostScene = z.infer<typeof LostScene>;

export const PixelReading = z.object({
  /** As stored, or the magnitude of a complex value. Null is nodata. */
  value: z.number().nullable(),
  db: z.number().optional(),
  phaseDeg: z.number().optional(),
  position: z.object({ lon: z.number(), lat: z.number() }).optional(),
});
export type PixelReading = z.infer<typeof PixelReading>;

/** The live model's answer, with the class by id so that it outlasts a renaming. Below zero, `known` means unknown. */
export const Guess = z.object({ bestId: z.int(), known: z.number(), confidence: z.number() });
export type Guess = z.infer<typeof Guess>;

/** A chip that was cut from a scene. */
export const SceneBox = z.object({
  id: z.int(),
  box: Box,
  classId: z.int().nullable(),
  mark: Mark.nullable(),
  guess: Guess.nullable(),
});
export type SceneBox = z.infer<typeof SceneBox>;

/** `covered` pairs a detection's id with that of the box that stands for it. */
export const SceneBoxes = z.object({ boxes: z.array(SceneBox), covered: z.array(z.tuple([z.int(), z.int()])) });
export type SceneBoxes = z.infer<typeof SceneBoxes>;

export const SceneDetection = z.object({
  id: z.int(),
  box: Box,
  strength: z.number(),
  dismissed: z.boolean(),
  guess: Guess.nullable(),
});
export type SceneDetection = z.infer<typeof SceneDetection>;

export const DetectionChanges = z.object({
  /** In the order of their ids, up to a page of them. */
  changed: z.array(SceneDetection),
  more: z.boolean(),
  /** The `since` with which to ask for later changes. */
  stamp: z.int(),
  /** The scene's detections now, and those of them that the live model has not seen. */
  count: z.int(),
  unscored: z.int(),
  /** The settings of the last search, and whether it reached the end. */
  search: z.object({ settings: DetectionSettings, complete: z.boolean() }).nullable(),
});
export type DetectionChanges = z.infer<typeof DetectionChanges>;

/** A box with no `chipId` is cut into a new chip. A null name leaves it unlabelled. */
export const BoxLabel = z.object({ box: Box, chipId: z.int().optional(), name: ClassName.nullable() });
export type BoxLabel = z.infer<typeof BoxLabel>;

const Id = z.object({ id: z.int() });
const Key = z.object({ key: z.string() });
const Index = z.int().nonnegative();

export const scenes = {
  /** In the order in which they were added. */
  list: oc.output(z.array(SceneSummary)),
  /** The ids of the scenes at whose paths there is no file. */
  missing: oc.output(z.array(z.int())),
  /** Takes each file as a scene, however small. */
  add: oc
    .input(z.object({ paths: z.array(z.string()) }))
    .output(z.object({ ids: z.array(z.int()), rejected: z.array(Rejection) })),
  /** Its detections go with it. Its chips and its file stay. */
  remove: oc.input(Id),
  /** Returns how many were relinked: other scenes that moved with this one are found too. */
  relink: oc.input(Id.extend({ path: z.string() })).output(z.int()),
  setOptions: oc.input(Id.extend({ options: ReadOptions })),

  open: oc.input(Id).output(z.discriminatedUnion('state', [SceneView, LostScene])),
  /** Builds overviews for as long as it is listened to, and gives `refinedRows` as it grows. */
  refine: oc.input(Key).output(eventIterator(z.int())),
  /** The amplitude codes of display.ts. */
  tile: oc.input(Key.extend({ level: Index.max(30), column: Index, row: Index })).output(z.instanceof(Blob)),
  pixel: oc.input(Key.extend({ x: Index, y: Index })).output(PixelReading),

  /** The chip that a box would give, and the live model's answer for it. Nothing is saved. */
  preview: oc.input(Id.extend({ box: Box })).output(z.object({ image: GreyImage, guess: Guess.nullable() })),
  boxes: oc.input(Id).output(SceneBoxes),
  /** One step of undo. Returns each box's chip, or null where the project has its pixels from another source. */
  label: oc.input(Id.extend({ labels: z.array(BoxLabel) })).output(z.array(z.int().nullable())),
  /** Returns the chip that takes its place. */
  moveBox: oc.input(z.object({ chipId: z.int(), box: Box })).output(z.int()),
  /** Removes chips and dismisses detections, as one step of undo. */
  dismiss: oc.input(Id.extend({ chipIds: z.array(z.int()), detectionIds: z.array(z.int()) })),
};

export const detections = {
  defaults: oc.output(DetectionSettings),
  /** Replaces the scene's detections as it goes, but for those that were dismissed. */
  run: oc.input(Id.extend({ settings: DetectionSettings })),
  /** Has the live model answer for the detections that it has not seen. */
  score: oc.input(Id),
  changes: oc.input(Id.extend({ since: Index, afterId: Index })).output(DetectionChanges),
  /** As CSV or GeoJSON, by the extension: each with the live model's answer and the analyst's decision. */
  exportFile: oc.input(Id.extend({ path: z.string(), detectionIds: z.array(z.int()) })),
  restore: oc.input(z.object({ detectionIds: z.array(z.int()) })),
};
