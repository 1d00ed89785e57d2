import { sum } from 'd3-array';
import * as z from 'zod';
import type { LoadedModel } from '../recogniser.ts';
import { ChipCount, classDataOf, Floats, StoredFrame } from '../stored.ts';
import { presetOf } from './presets.ts';

/** A generous bound on both the features' width and a class's prototypes, since memory grows with their squares. */
const MAX_SIDE = 4096;

/** A replay draws a feature for every chip that the class had. */
const MAX_REPLAYED_VALUES = 2 ** 27;

const StoredClass = z.object({
  frame: StoredFrame,
  chipCount: ChipCount,
  prototypes: Floats,
  counts: z.array(ChipCount).min(1).max(MAX_SIDE),
  spreads: z.array(z.number()).optional(),
  scatter: z.instanceof(Float32Array).optional(),
});

const Weight = z
  .object({ shape: z.array(z.int().positive()), values: Floats })
  .refine(({ shape, values }) => shape.reduce((product, side) => product * side, 1) === values.length);

const Model = z.object({
  classes: z.array(StoredClass),
  heads: z.array(Floats),
  extractor: z.object({ weights: z.array(Weight), moments: z.array(z.object({ mean: Floats, variance: Floats })) }),
});

export function validate(model: LoadedModel<unknown>): boolean {
  const { data } = Model.safeParse({
    classes: classDataOf(model),
    heads: model.joint?.data ?? [],
    extractor: model.shared?.data,
  });
  if (!data) return false;
  const { classes, heads } = data;
  const replays = presetOf(model.settings).classifier === 'replay';
  const width = classes[0].prototypes.length / classes[0].counts.length;
  const agrees = ({ prototypes, counts, scatter }: z.infer<typeof StoredClass>): boolean =>
    prototypes.length === counts.length * width &&
    (scatter?.length ?? 0) % width === 0 &&
    (!replays || sum(counts) * width <= MAX_REPLAYED_VALUES);
  return (
    width <= MAX_SIDE &&
    classes.every(agrees) &&
    heads.length === (replays ? model.classes.length : 0) &&
    heads.every((head) => head.length === width + 1)
  );
}
