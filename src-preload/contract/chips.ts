import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Answer, Box, ClassName, Geometry, Role } from '../terms.ts';

/** One byte a pixel, row by row, in base64. */
export const GreyImage = z.object({ width: z.int(), height: z.int(), grey: z.string() });
export type GreyImage = z.infer<typeof GreyImage>;

export const ClassSummary = z.object({
  id: z.int(),
  name: z.string(),
  /** A place in the interface's palette. */
  colour: z.int(),
  train: z.int(),
  test: z.int(),
  inLiveModel: z.boolean(),
});
export type ClassSummary = z.infer<typeof ClassSummary>;

/** The last three follow the live model: it rejects the chip, is unsure of it, or names another class than its label. */
export const ChipView = z.enum(['all', 'unlabelled', 'unknown', 'doubtful', 'disagreeing']);
export type ChipView = z.infer<typeof ChipView>;

/** A cell of a confusion matrix. A null answer is the unknown column. */
export const MatrixCell = z.object({ evaluationId: z.int(), truthId: z.int(), answerId: z.int().nullable() });
export type MatrixCell = z.infer<typeof MatrixCell>;

/** A chip must meet every field that is given. */
export const ChipFilter = z.object({
  view: ChipView.optional(),
  classId: z.int().optional(),
  role: Role.optional(),
  importId: z.int().optional(),
  cell: MatrixCell.optional(),
  /** Part of the source's path. */
  text: z.string().optional(),
});
export type ChipFilter = z.infer<typeof ChipFilter>;

export const ChipSummary = z.object({
  id: z.int(),
  source: z.string(),
  classId: z.int().nullable(),
  /** Null while the chip has no label. */
  role: Role.nullable(),
  /** Null until the live model has seen the chip. */
  answer: Answer.nullable(),
});
export type ChipSummary = z.infer<typeof ChipSummary>;

export const ChipDetails = ChipSummary.extend({
  /** The whole chip. */
  image: GreyImage,
  /** The target's place in its source. */
  box: Box,
  sceneId: z.int().nullable(),
  complex: z.boolean(),
  geometry: Geometry,
  /** The live model learned from this chip, so its answer proves nothing. */
  trainedOn: z.boolean(),
});
export type ChipDetails = z.infer<typeof ChipDetails>;

/** The live model's best classes for a chip, best first. A class's three images share one grey scale. */
export const Explanation = z.array(
  z.object({
    name: z.string(),
    probability: z.number(),
    window: GreyImage,
    reconstruction: GreyImage,
    residual: GreyImage,
  }),
);
export type Explanation = z.infer<typeof Explanation>;

const Ids = z.object({ ids: z.array(z.int()) });
/** A call that changes chips is one step to undo, and counts the chips that it did change. */
const change = oc.output(z.int());
const Id = z.object({ id: z.int() });

export const chips = {
  /** Every matching id, in the order of import. */
  list: oc.input(ChipFilter).output(z.array(z.int())),
  counts: oc.output(z.record(ChipView, z.int())),
  summaries: oc.input(Ids).output(z.array(ChipSummary)),
  /** The middle of each chip, in the order of `ids`. A chip's thumbnail never changes. */
  thumbnails: oc.input(Ids).output(z.array(GreyImage)),
  details: oc.input(Id).output(ChipDetails),
  explain: oc.input(Id).output(Explanation),
  /** A new name makes a new class, and null takes the label off. */
  label: change.input(Ids.extend({ name: ClassName.nullable() })),
  /** Labels each chip as the live model names it. One that it calls unknown stays as it is. */
  accept: change.input(Ids),
  /** Null leaves the choice to the app. */
  setRole: change.input(Ids.extend({ role: Role.nullable() })),
  /** Takes chips out of the project. Their source files stay, and undo brings them back. */
  remove: change.input(Ids),
  undo: oc,
  redo: oc,
};

export const classes = {
  /** In the order in which they were made. */
  list: oc.output(z.array(ClassSummary)),
  rename: oc.input(Id.extend({ name: ClassName })),
};
