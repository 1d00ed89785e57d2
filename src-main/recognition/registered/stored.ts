import * as z from 'zod';
import type { LoadedModel } from '../recogniser.ts';
import { classDataOf, Floats, StoredFrame } from '../stored.ts';

/** Generous bounds on what the scorer's memory grows with: the window's reach, and the atoms' count. */
const Reach = z.int().min(4).max(128);
const MAX_ATOMS = 8192;

const Part = z
  .object({
    frame: StoredFrame,
    extent: z.object({ across: Reach, above: Reach, below: Reach }),
    chipCounts: Floats.refine((counts) => counts.every((count) => count > 0)),
    atoms: Floats,
    expected: z.object({ usualFit: z.number(), lowFit: z.number(), lowEnergy: z.number() }),
  })
  .refine(({ extent: { across, above, below }, chipCounts, atoms }) => {
    const samplesInEllipse = (Math.PI * across * (above + below)) / 8;
    return atoms.length % chipCounts.length === 0 && atoms.length / samplesInEllipse <= MAX_ATOMS;
  });

export const validate = (model: LoadedModel<unknown>): boolean => z.array(Part).safeParse(classDataOf(model)).success;
