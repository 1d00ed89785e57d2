import * as z from 'zod';
import { MpfrSettings } from '../mpfr/settings.ts';

/** For all else, each of the two methods keeps its defaults. */
export const FusedSettings = z.strictObject({ epochs: MpfrSettings.shape.epochs });
export type FusedSettings = z.infer<typeof FusedSettings>;
