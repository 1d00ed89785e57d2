// A learned detector as a model holds it.
import * as z from 'zod';
import { Box, Corners, TrainingCurves } from '../../../src-preload/shared/terms.ts';
import { LAYERS, WEIGHT_SHAPES } from './layers.ts';

/** Raised whenever a stored detector would be run differently. */
export const DETECTOR_REVISION = 1;

/** Pixels along the side of a cell of a patch's `known`. */
export const MASK_PX = 4;

const Bytes: z.ZodType<Uint8Array> = z.instanceof(Uint8Array);

/** A target's upright box and its own rectangle. */
const Outline = z.object({
  box: Box,
  corners: Corners,
  /** The corners were given and the box follows from them. Otherwise the box was given, and they are an estimate. */
  isOriented: z.boolean(),
});
export type Outline = z.infer<typeof Outline>;

/** A piece of a scene as the network sees it, with what is known to be there. Places are in its own pixels. */
const Patch = z
  .object({
    /** The fingerprint of its scene. */
    scene: z.string(),
    width: z.int().positive(),
    height: z.int().positive(),
    /** The codes of view.ts, row by row. */
    codes: Bytes,
    /** For each cell, 1 where there is certainly no target but those listed. Elsewhere nothing is learned. */
    known: Bytes,
    /** The part that no other patch of the scene stands for. The rest is context. */
    core: Box,
    targets: z.array(Outline),
    dismissed: z.array(Box),
  })
  .refine(({ width, height, codes }) => codes.length === width * height);
export type Patch = z.infer<typeof Patch>;

/** The size at which the network sees imagery. */
const Sampling = z.object({
  /** Of its own pixels, on the ground. It holds for every scene whose spacing is known. */
  spacingM: z.number().positive().optional(),
  /** For the other scenes: its pixels to one of theirs. */
  zoom: z.number().positive(),
});
export type Sampling = z.infer<typeof Sampling>;

const arraysOf = (lengths: number[]): z.ZodType<Float32Array[]> =>
  z
    .array(z.instanceof(Float32Array).refine((values) => values.every(Number.isFinite)))
    .refine((arrays) => arrays.map(({ length }) => length).join() === lengths.join());

export const Detector = z.object({
  sampling: Sampling,
  weights: arraysOf(WEIGHT_SHAPES.map((shape) => shape.reduce((a, b) => a * b))),
  /** For each layer's normalisation: the means of its channels, and then their variances. */
  moments: arraysOf(LAYERS.flatMap(({ outputs }) => [outputs, outputs])),
  /** The score from which a detection is given, unless the user asks for another. */
  minScore: z.number().min(0).max(1),
  /** Small pieces of what it has learned from, which later training rehearses where their scenes are absent. */
  exemplars: z.array(Patch),
  /** The rest is for the review. */
  curves: TrainingCurves,
  taught: z.object({ scenes: z.int(), targets: z.int(), dismissals: z.int() }),
  /** Average precision on exemplars that it did not rehearse, beside that of the detector from which it went on. */
  retention: z.object({ targets: z.int(), before: z.number(), after: z.number() }).optional(),
});
export type Detector = z.infer<typeof Detector>;

/** All that a search needs. */
export type Network = Pick<Detector, 'weights' | 'moments'>;
