import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Box } from '../shared/terms.ts';
import { GreyImage } from './chips.ts';

/** What a row of the list needs from its scene's file. */
export const TargetView = z.object({
  thumbnail: GreyImage,
  position: z.object({ lon: z.number(), lat: z.number() }).optional(),
});
export type TargetView = z.infer<typeof TargetView>;

export const targetList = {
  views: oc.input(z.object({ sceneId: z.int(), boxes: z.array(Box) })).output(z.array(TargetView)),
};
