// What the methods share in checking a model that comes in a file.
import * as z from 'zod';
import { Geometry, Plane } from '../../src-preload/shared/terms.ts';
import type { LoadedModel } from './recogniser.ts';
import { recordsOf } from './records.ts';

/** The data of each class and of each set of negative examples, decoded but not yet trusted. */
export const classDataOf = ({ classes, background }: LoadedModel<unknown>): unknown[] =>
  recordsOf({ classes, background }).map(({ data }) => data);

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
