import { oc } from '@orpc/contract';
import * as z from 'zod';
import { CLASS_KEYS } from '../shared/constants.ts';
import { Answer, Box, ClassName, Geometry, Origins, Role } from '../shared/terms.ts';
import { Mark, Outcome, Provenance, TargetDecision, TargetOrigin } from './targets.ts';

/** One byte a pixel, row by row, in base64. */
export const GreyImage = z.object({ width: z.int(), height: z.int(), grey: z.string() });
export type GreyImage = z.infer<typeof GreyImage>;

export const ClassSummary = z.object({
  id: z.int(),
  name: z.string(),
  /** A place in the interface's palette. */
  colour: z.int(),
  /** Its number key, as a place in `CLASS_KEYS`. Only an edit changes it. */
  key: z.int().nullable(),
  train: z.int(),
  test: z.int(),
  /** Accepted predictions that have not been sent to training. */
  accepted: z.int(),
  inLiveModel: z.boolean(),
  /** The live model has too few chips of it to name all that it fits, and offers the rest as "possibly" this class. */
  provisional: z.boolean(),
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
  /** The class that has this key takes the other's in exchange. */
  key: z.int().min(0).lt(CLASS_KEYS.length).optional(),
  /** For all its chips, except where a file states it. */
  geometry: Geometry.optional(),
  retired: z.boolean().optional(),
  /** The class that takes over its chips, and from then on any label of its name. */
  mergeInto: z.int().optional(),
});
export type ClassEdit = z.infer<typeof ClassEdit>;

/** What speaks against a label: the live model is sure of another class, or the same pixels came under another. */
export const Flag = z.enum(['disagreeing', 'conflicting']);

/** `triage` is all that waits for a person: the "possibly" first, then the unknown, the doubtful, the flagged and the rest. */
export const ChipView = z.enum([
  'all',
  'triage',
  'unlabelled',
  'possibly',
  'unknown',
  'doubtful',
  'accepted',
  ...Flag.options,
  ...Mark.options,
]);
export type ChipView = z.infer<typeof ChipView>;

/** A cell of a confusion matrix. A null answer is the unknown column. */
const MatrixCell = z.object({
  evaluationId: z.int(),
  comparedWith: z.int().nullable().optional(),
  truthId: z.int(),
  answerId: z.int().nullable(),
});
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
  /** Null for a chip that neither trains nor tests. */
  role: Role.nullable(),
  decision: TargetDecision,
  /** Null where nothing has been decided, or the project did not record it. */
  how: Provenance.nullable(),
  /** Differs wherever the thumbnail does, as after a box is moved. */
  picture: z.string(),
  flag: Flag.nullable(),
  /** Null until the model has seen the chip. It follows merges, and a retired class's name gives "unknown". */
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
  /** The classes that a person has said it is not. */
  ruledOut: z.array(z.string()),
  complex: z.boolean(),
  origin: TargetOrigin,
  decidedBy: z.string().nullable(),
  decidedAt: z.string().nullable(),
  geometry: Geometry,
  origins: Origins,
  /** The model learned from this chip, so its answer proves nothing. */
  trainedOn: z.boolean(),
});
export type ChipDetails = z.infer<typeof ChipDetails>;

/** The model's best classes for a chip, best first. A class's three images share one grey scale. */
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
const Id = z.object({ id: z.int() });
/** The answers are the live model's, or those of the version that this evaluation measured. */
const answeredIn = { evaluationId: z.int().optional() };

/** The targets whose pixels the project holds. */
export const chips = {
  /** Every matching id, in the order of import unless the view or `among` has its own. */
  list: oc.input(ChipFilter).output(z.array(z.int())),
  counts: oc.output(z.record(ChipView, z.int())),
  summaries: oc.input(Ids.extend(answeredIn)).output(z.array(ChipSummary)),
  /** The middle of each chip, in the order of `ids`. */
  thumbnails: oc.input(Ids).output(z.array(GreyImage)),
  details: oc.input(Id.extend(answeredIn)).output(ChipDetails),
  explain: oc.input(Id.extend(answeredIn)).output(Explanation),
};

export const classes = {
  /** In the order in which they were made. */
  list: oc.output(z.array(ClassSummary)),
  edit: oc.input(ClassEdit).output(Outcome),
};
