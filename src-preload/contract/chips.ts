import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Answer, Box, ClassName, Geometry, Role } from '../shared/terms.ts';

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
  /** It keeps its labels, but is left out of the next model. A merged class is retired too. */
  retired: z.boolean(),
  mergedInto: z.int().nullable(),
});
export type ClassSummary = z.infer<typeof ClassSummary>;

/** One step of undo. What is left out stays as it is. */
export const ClassEdit = z.object({
  id: z.int(),
  name: ClassName.optional(),
  colour: z.int().min(0).optional(),
  retired: z.boolean().optional(),
  /** The class that takes over its chips, and from then on any label of its name. */
  mergeInto: z.int().optional(),
});
export type ClassEdit = z.infer<typeof ClassEdit>;

/** Sets a chip aside, with no label: out of training, and out of the queue. */
export const Mark = z.enum(['unsure', 'not-target']);
export type Mark = z.infer<typeof Mark>;

/** What speaks against a label: the live model is sure of another class, or the same pixels came under another. */
export const Flag = z.enum(['disagreeing', 'conflicting']);

/** `triage` is all that waits for a person: the unknown first, then the doubtful, the flagged and the rest. */
export const ChipView = z.enum([
  'all',
  'triage',
  'unlabelled',
  'unknown',
  'doubtful',
  ...Flag.options,
  ...Mark.options,
]);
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
  /** Only these chips, and in this order. */
  among: z.array(z.int()).optional(),
});
export type ChipFilter = z.infer<typeof ChipFilter>;

export const ChipSummary = z.object({
  id: z.int(),
  source: z.string(),
  classId: z.int().nullable(),
  /** Null while the chip has no label. */
  role: Role.nullable(),
  mark: Mark.nullable(),
  flag: Flag.nullable(),
  /** Null until the live model has seen the chip. */
  answer: Answer.nullable(),
});
export type ChipSummary = z.infer<typeof ChipSummary>;

/** Another label under which a chip's very pixels were imported. */
export const Claim = z.object({ name: z.string(), source: z.string() });
export type Claim = z.infer<typeof Claim>;

export const ChipDetails = ChipSummary.extend({
  /** The whole chip. */
  image: GreyImage,
  /** The target's place in its source. */
  box: Box,
  sceneId: z.int().nullable(),
  claims: z.array(Claim),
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
/** What the step did, in words, and the chips that it changed. Null where there was no step. */
const step = oc.output(Ids.extend({ text: z.string() }).nullable());

export const chips = {
  /** Every matching id, in the order of import unless the view or `among` has its own. */
  list: oc.input(ChipFilter).output(z.array(z.int())),
  counts: oc.output(z.record(ChipView, z.int())),
  summaries: oc.input(Ids).output(z.array(ChipSummary)),
  /** The middle of each chip, in the order of `ids`. A chip's thumbnail never changes. */
  thumbnails: oc.input(Ids).output(z.array(GreyImage)),
  details: oc.input(Id).output(ChipDetails),
  explain: oc.input(Id).output(Explanation),
  /** A new name makes a new class, and null takes the label or mark off. */
  label: change.input(Ids.extend({ name: ClassName.nullable() })),
  /** Labels each chip as the live model names it. One that it calls unknown stays as it is. */
  accept: change.input(Ids),
  mark: change.input(Ids.extend({ mark: Mark })),
  /** Stands by each chip's label, so that it is flagged no more. */
  confirm: change.input(Ids),
  /** Null leaves the choice to the app. */
  setRole: change.input(Ids.extend({ role: Role.nullable() })),
  /** Takes chips out of the project. Their source files stay, and undo brings them back. */
  remove: change.input(Ids),
  undo: step,
  redo: step,
};

export const classes = {
  /** In the order in which they were made. */
  list: oc.output(z.array(ClassSummary)),
  /** Returns what was done, in words. Null where nothing changed. */
  edit: oc.input(ClassEdit).output(z.string().nullable()),
};
