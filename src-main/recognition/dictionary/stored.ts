import * as z from 'zod';
import type { LoadedModel } from '../recogniser.ts';
import { ChipCount, classDataOf, Floats, StoredFrame } from '../stored.ts';
import { DictionarySettings } from './settings.ts';

const StoredClass = z.object({
  frame: StoredFrame,
  atoms: Floats,
  codes: z.object({ count: ChipCount, mean: Floats, moment: Floats }),
  unexplained: z.instanceof(Float32Array),
});

export function validate(model: LoadedModel<unknown>): boolean {
  const { window, atoms: maxAtoms } = DictionarySettings.parse(model.settings);
  const agrees = ({ atoms, codes: { mean, moment } }: z.infer<typeof StoredClass>): boolean =>
    mean.length <= maxAtoms && atoms.length === mean.length * window ** 2 && moment.length === mean.length ** 2;
  return z.array(StoredClass.refine(agrees)).safeParse(classDataOf(model)).success;
}
