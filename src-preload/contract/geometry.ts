import { oc } from '@orpc/contract';
import * as z from 'zod';
import { Corners, Extent, ReadOptions, ResolvedGeometry } from '../shared/terms.ts';
import { ChipFilter } from './chips.ts';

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
  /** Each different geometry among some chips, and how many have it. */
  ofChips: oc.input(ChipFilter).output(z.array(ResolvedGeometry.extend({ chips: z.int() }))),
  /** The length, width and heading of an oriented box, in a scene whose spacing is known. */
  extent: oc.input(z.object({ id: z.int(), corners: Corners })).output(Extent.optional()),
  /** In metres on the Earth, between two points of a scene that has positions. */
  distance: oc.input(z.object({ id: z.int(), from: Point, to: Point })).output(z.number().optional()),
};
