import { oc } from '@orpc/contract';
import * as z from 'zod';
import { ReadOptions, ResolvedGeometry } from '../shared/terms.ts';

export const SceneGeometry = z.object({
  options: ReadOptions,
  /** What holds where the user gives nothing. */
  known: ResolvedGeometry,
  /** Clockwise from up, at the middle of a scene that has positions. */
  northDeg: z.number().optional(),
});
export type SceneGeometry = z.infer<typeof SceneGeometry>;

const Point = z.tuple([z.number(), z.number()]);

export const geometry = {
  ofScene: oc.input(z.object({ id: z.int() })).output(SceneGeometry),
  /** In metres on the Earth, between two points of a scene that has positions. */
  distance: oc.input(z.object({ id: z.int(), from: Point, to: Point })).output(z.number().optional()),
};
