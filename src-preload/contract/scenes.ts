import { eventIterator, oc } from '@orpc/contract';
import * as z from 'zod';
import { Box, Corners, DetectionSettings, Extent, ReadOptions, Remap, SiteName, Stretch } from '../shared/terms.ts';
import { GreyImage } from './chips.ts';
import { ImportResult } from './imports.ts';
import { Outcome, Provenance, TargetDecision, TargetOrigin } from './targets.ts';

export const SceneSummary = z.object({
  id: z.int(),
  path: z.string(),
  width: z.int(),
  height: z.int(),
  boxes: z.int(),
  /** 1 while any of its targets is undecided. */
  toReview: z.int(),
  /** ISO 8601, in UTC. */
  time: z.string().nullable(),
  siteId: z.int().nullable(),
  /** 0 until its file has been read for its time and place, which format 1 did not keep. */
  placed: z.int(),
  /** Differs wherever the file is read to other values, as for another band. */
  reading: z.string(),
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

/** The live model's answer, with classes by id so that it outlasts a renaming. A null `classId` is "unknown". */
export const Prediction = z.object({
  bestId: z.int(),
  classId: z.int().nullable(),
  /** It is not named, but offered as possibly the best class. */
  possibly: z.boolean(),
  known: z.number(),
  confidence: z.number(),
});
export type Prediction = z.infer<typeof Prediction>;

export const SceneTarget = z.object({
  id: z.int(),
  origin: TargetOrigin,
  box: Box,
  corners: Corners.nullable(),
  /** The detector's. */
  strength: z.number().nullable(),
  /** The detector's too, from 0 to 1. */
  score: z.number().nullable(),
  /** What another tool, whose detection this is, took it for. It is no label. */
  proposedClass: z.string().nullable(),
  extent: Extent.nullable(),
  decision: TargetDecision,
  classId: z.int().nullable(),
  how: Provenance.nullable(),
  decidedBy: z.string().nullable(),
  decidedAt: z.string().nullable(),
  note: z.string().nullable(),
  /** The project holds its pixels, and it is listed under Chips. */
  hasChip: z.boolean(),
  /** It trains or tests, which an accepted prediction does only once it is sent to. */
  teaches: z.boolean(),
  prediction: Prediction.nullable(),
});
export type SceneTarget = z.infer<typeof SceneTarget>;

/** How far a reader has come through the changes to a scene's targets. */
export const Cursor = z.object({ basis: z.string(), stamp: z.int(), id: z.int() });
export type Cursor = z.infer<typeof Cursor>;

export const TargetChanges = z.object({
  /** What was read before is void: these changes start from an empty scene. */
  fresh: z.boolean(),
  changed: z.array(SceneTarget),
  removedIds: z.array(z.int()),
  cursor: Cursor,
  more: z.boolean(),
  /** The settings of the last search, and whether it reached the end. */
  search: z.object({ settings: DetectionSettings, complete: z.boolean() }).nullable(),
});
export type TargetChanges = z.infer<typeof TargetChanges>;

const Id = z.object({ id: z.int() });
const Key = z.object({ key: z.string() });
const Index = z.int().nonnegative();

export const scenes = {
  /** In the order in which they were added, but with each site's passes together, in order of time. */
  list: oc.output(z.array(SceneSummary)),
  /** The ids of the scenes at whose paths there is no file. */
  missing: oc.output(z.array(z.int())),
  /** Takes each file as a scene, however small. */
  add: oc
    .input(z.object({ paths: z.array(z.string()), site: SiteName.optional() }))
    .output(ImportResult.extend({ ids: z.array(z.int()) })),
  /** One step of undo. Its chips and its file stay. */
  remove: oc.input(Id).output(Outcome),
  /** Returns how many were relinked: other scenes that moved with this one are found too. */
  relink: oc.input(Id.extend({ path: z.string() })).output(z.int()),
  /** One step of undo, in which its chips take the geometry too. `estimated` stays unless it is given. */
  setOptions: oc.input(Id.extend({ options: ReadOptions })).output(Outcome),

  open: oc.input(Id).output(z.discriminatedUnion('state', [SceneView, LostScene])),
  /** Builds overviews for as long as it is listened to, and gives `refinedRows` as it grows. */
  refine: oc.input(Key).output(eventIterator(z.int())),
  /** The amplitude codes of display.ts. */
  tile: oc.input(Key.extend({ level: Index.max(30), column: Index, row: Index })).output(z.instanceof(Blob)),
  pixel: oc.input(Key.extend({ x: Index, y: Index })).output(PixelReading),

  /** The chip that a box would give, and the live model's answer for it. Nothing is saved. */
  preview: oc.input(Id.extend({ box: Box })).output(z.object({ image: GreyImage, prediction: Prediction.nullable() })),
  /** The same chip's picture alone. */
  picture: oc.input(Id.extend({ box: Box })).output(GreyImage),
  /** A page of what has changed since the cursor, or since the start. */
  targets: oc.input(Id.extend({ cursor: Cursor.optional() })).output(TargetChanges),
};

export const detections = {
  defaults: oc.output(DetectionSettings),
  /** A target that is found again keeps its id. Detections that are not, and that no command has touched, go. */
  run: oc.input(Id.extend({ settings: DetectionSettings })),
  /** Has the live model answer for the scene's targets that it has not seen. */
  score: oc.input(Id),
};
