import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Box, Scatterer, ScattererCount, Scattering } from '../shared/terms.ts';
import { GreyImage } from './chips.ts';

/** A chip of the project, or the chip that a box in a scene would give. */
export const ScatterSubject = z.union([z.object({ chipId: z.int() }), z.object({ sceneId: z.int(), box: Box })]);
export type ScatterSubject = z.infer<typeof ScatterSubject>;

/** The centres are in the pixels of the source image, of which the three pictures show `region`, on one grey scale. */
export const ScatterView = Scattering.extend({
  source: z.string(),
  region: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
  image: GreyImage,
  reconstruction: GreyImage,
  residual: GreyImage,
});
export type ScatterView = z.infer<typeof ScatterView>;

/** With no count, every centre that stands above the clutter. */
const Request = z.object({ subject: ScatterSubject, count: ScattererCount.optional() });

export const scatterers = {
  view: oc.input(Request).output(ScatterView),
  /** The path's extension picks the format: csv, geojson or png. */
  export: oc.input(Request.extend({ path: z.string() })),
  /** The centres in each box, strongest first, or why none can be fitted there. */
  inBoxes: oc
    .input(z.object({ sceneId: z.int(), boxes: z.array(Box).max(64) }))
    .output(z.array(z.object({ centres: z.array(Scatterer), reason: z.string().optional() }))),
};

/** How far the analyst has come, as counts. `trained` and `approved` count the new classes in a candidate and in the live model. */
export const DemoProgress = z.object({
  sceneId: z.int().nullable(),
  laterSceneId: z.int().nullable(),
  newType: z.string(),
  unknown: z.int(),
  labelled: z.int(),
  trained: z.int(),
  approved: z.int(),
  /** The targets of the later scene that the live model gives a new class. */
  recognised: z.int(),
  /** The second part, in which the detector is taught: its cluttered scene, once that is added, and what is found there. */
  farmSceneId: z.int().nullable(),
  foundByCfar: z.int(),
  foundByDetector: z.int(),
  detectorsTrained: z.int(),
  detectorsApproved: z.int(),
});
export type DemoProgress = z.infer<typeof DemoProgress>;

export const demo = {
  /** Makes a simulated project in the user's Trihedral folder, and opens it. */
  create: oc,
  /** Adds the scenes of the second part, and gives the id of the one to search. */
  addFarmland: oc.output(z.int()),
  /** Null in any other project. */
  progress: oc.output(DemoProgress.nullable()),
};
