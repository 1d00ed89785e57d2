import * as z from 'zod';
import { validate as validateMpfr } from '../mpfr/stored.ts';
import type { LoadedModel } from '../recogniser.ts';
import { validate as validateRegistered } from '../registered/stored.ts';
import { classDataOf } from '../stored.ts';
import { halfOf } from './halves.ts';

const Halves = z.object({ registered: z.unknown(), mpfr: z.unknown().optional() });

export function validate(model: LoadedModel<unknown>): boolean {
  if (!z.array(Halves).safeParse(classDataOf(model)).success) return false;
  const whole = model as LoadedModel<z.infer<typeof Halves>>;
  return validateRegistered(halfOf(whole, 'registered', {})) && validateMpfr(halfOf(whole, 'mpfr', {}));
}
