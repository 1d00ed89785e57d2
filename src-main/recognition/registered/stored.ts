import * as z from 'zod';
import { MAX_EXEMPLARS } from '../descriptor/exemplars.ts';
import { DESCRIPTOR_LENGTH } from '../descriptor/layout.ts';
import type { LoadedModel } from '../recogniser.ts';
import { classDataOf, Floats, StoredFrame } from '../stored.ts';
import { appearancesOf, type StoredClass } from './class-model.ts';

/** Generous bounds on what the scorer's memory grows with: the window's reach, and the atoms' count. */
const Reach = z.int().min(4).max(128);
const MAX_ATOMS = 8192;
const MAX_APPEARANCES = 64;

const Calibration = z.object({ usualFit: z.number(), lowFit: z.number() });

const Views = z
  .object({
    extent: z.object({ across: Reach, above: Reach, below: Reach }),
    chipCounts: Floats.refine((counts) => counts.every((count) => count > 0)),
    atoms: Floats,
    expected: Calibration,
  })
  .refine(({ extent: { across, above, below }, chipCounts, atoms }) => {
    const samplesInEllipse = (Math.PI * across * (above + below)) / 8;
    return atoms.length % chipCounts.length === 0 && atoms.length / samplesInEllipse <= MAX_ATOMS;
  });

const Exemplars = z
  .object({ descriptors: Floats, groups: z.instanceof(Uint16Array) })
  .refine(
    ({ descriptors, groups }) =>
      groups.length <= MAX_EXEMPLARS && groups.includes(0) && descriptors.length === groups.length * DESCRIPTOR_LENGTH,
  );

const Appearance = z.object({
  frame: StoredFrame,
  groupCount: z.number().positive(),
  whole: Views,
  returns: Views.optional(),
  exemplars: Exemplars.optional(),
});

const Revision1Class = Views.safeExtend({
  frame: StoredFrame,
  expected: Calibration.extend({ lowEnergy: z.number() }),
  appearances: z.never().optional(),
});
const Class = z.object({ appearances: z.array(Appearance).max(MAX_APPEARANCES) }).or(Revision1Class);

/** Negative examples may have no appearance, but a class must. */
export const validate = (model: LoadedModel<unknown>): boolean =>
  z.array(model.revision === 1 ? Revision1Class : Class).safeParse(classDataOf(model)).success &&
  model.classes.every(({ learned }) => appearancesOf(learned.data as StoredClass).length > 0);
