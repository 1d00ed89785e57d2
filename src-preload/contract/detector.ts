// The learned detector's part of an update and of its review.
import * as z from 'zod';
import { Box, TrainingCurves } from '../shared/terms.ts';

export const DetectorRequest = z.object({
  /** Train for this long, in place of the usual amount of work. */
  minutes: z
    .number()
    .positive()
    .max(24 * 60)
    .optional(),
});
export type DetectorRequest = z.infer<typeof DetectorRequest>;

const Taught = z.object({ scenes: z.int(), targets: z.int(), dismissals: z.int() });

export const DetectorPlan = Taught.extend({
  /** The scenes that are kept from it, for the review. */
  heldOut: z.int(),
  /** It goes on from the live model's detector. */
  continues: z.boolean(),
});
export type DetectorPlan = z.infer<typeof DetectorPlan>;

/** A target that was missed, or a false alarm. A missed one has a score if it was found below the threshold. */
export const Mistake = z.object({
  sceneId: z.int(),
  box: Box,
  targetId: z.int().optional(),
  score: z.number().optional(),
});
export type Mistake = z.infer<typeof Mistake>;

/** One detector on held-out scenes. All but `averagePrecision` and `curve` are at its own threshold. */
export const DetectorFigures = z.object({
  kind: z.enum(['cfar', 'learned']),
  scenes: z.int(),
  targets: z.int(),
  /** Targets that count in no figure, since it learned from another look at the same object. */
  leftOut: z.int(),
  /** Of the reviewed ground, where every scene's spacing is known. */
  areaKm2: z.number().nullable(),
  averagePrecision: z.number(),
  curve: z.array(z.object({ score: z.number(), precision: z.number(), recall: z.number() })),
  found: z.int(),
  falseAlarms: z.int(),
  /** The first few of each: the most plainly missed, and the surest false alarms. */
  missed: z.array(Mistake),
  alarms: z.array(Mistake),
});
export type DetectorFigures = z.infer<typeof DetectorFigures>;

export const DetectorReview = z.object({
  /** It differs from the live model's. */
  isNew: z.boolean(),
  taught: Taught,
  minScore: z.number(),
  curves: TrainingCurves,
  /** Average precision on pieces of earlier scenes that the project lacks, before this training and after it. */
  retention: z.object({ targets: z.int(), before: z.number(), after: z.number() }).nullable(),
  /** Null where no scene is held out. Both are on the same scenes, and `live` is null where that is this detector. */
  figures: DetectorFigures.nullable(),
  live: DetectorFigures.nullable(),
  /** The held-out scenes or their boxes have changed since. */
  stale: z.boolean(),
});
export type DetectorReview = z.infer<typeof DetectorReview>;
