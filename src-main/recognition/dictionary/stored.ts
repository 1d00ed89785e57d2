import * as z from 'zod';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { ChipCount, Floats, StoredFrame, type StoredModel } from '../stored.ts';
import { DictionarySettings } from './settings.ts';

const Part = z.object({
  frame: StoredFrame,
  atoms: Floats,
  codes: z.object({ count: ChipCount, mean: Floats, moment: Floats }),
  unexplained: z.instanceof(Float32Array),
});

export function isSound({ parts }: StoredModel, settings: Settings): boolean {
  const { window, atoms: maxAtoms } = DictionarySettings.parse(settings);
  const agrees = ({ atoms, codes: { mean, moment } }: z.infer<typeof Part>): boolean =>
    mean.length <= maxAtoms && atoms.length === mean.length * window ** 2 && moment.length === mean.length ** 2;
  return z.array(Part.refine(agrees)).safeParse(parts).success;
}
