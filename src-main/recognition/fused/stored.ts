import * as z from 'zod';
import { isSound as isMpfrSound } from '../mpfr/stored.ts';
import { isSound as isRegisteredSound } from '../registered/stored.ts';
import type { StoredModel } from '../stored.ts';

const Parts = z.array(z.object({ registered: z.unknown(), mpfr: z.unknown() }));

export function isSound(model: StoredModel): boolean {
  const { data } = Parts.safeParse(model.parts);
  if (!data) return false;
  const halfOf = (method: 'registered' | 'mpfr'): StoredModel => ({
    ...model,
    parts: data.map((part) => part[method]),
  });
  return isRegisteredSound(halfOf('registered')) && isMpfrSound(halfOf('mpfr'), {});
}
