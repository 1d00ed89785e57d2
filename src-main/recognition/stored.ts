// What the methods share in checking a model that comes in a file.
import * as z from 'zod';
import { Geometry, Plane } from '../../src-preload/shared/terms.ts';

/** Each class's part and head, and the extractor, decoded but not yet trusted. */
export interface StoredModel {
  parts: unknown[];
  heads: unknown[];
  extractor: unknown;
}

export const Floats = z.instanceof(Float32Array).refine(({ length }) => length > 0);

export const ChipCount = z.int().positive();

export const StoredFrame = z.object({
  plane: Plane,
  depressionDeg: Geometry.shape.depressionDeg,
  crossRangeSpacingM: z.number().positive().optional(),
  rangeSpacingM: z.number().positive().optional(),
  zoom: z
    .number()
    .min(1 / 64)
    .max(64),
});
