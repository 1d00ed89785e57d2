import { oc } from '@orpc/contract';
import * as z from 'zod';
import { MAX_BREADTH } from '../shared/constants.ts';

/** How readily chips are put together: 1 gives many small, pure groups. */
export const Breadth = z.int().min(1).max(MAX_BREADTH);

/** Unlabelled chips that seem to be of one kind. */
export const ChipGroup = z.object({
  /** `suggested` ones seem to be of the class `classId`. `loose` ones are unknown, and like no group. */
  kind: z.enum(['new', 'loose', 'ground', 'suggested']),
  classId: z.int().nullable(),
  /** The most typical first. */
  ids: z.array(z.int()),
  /** How many the live model calls unknown, and the class that it most often finds nearest. */
  unknown: z.int(),
  nearestId: z.int().nullable(),
});
export type ChipGroup = z.infer<typeof ChipGroup>;

export const Discovery = z.object({
  breadth: Breadth,
  /** In the order of their kinds, and largest first. */
  groups: z.array(ChipGroup),
  /** Labelled chips whose nearest neighbours carry another label, with that class. Null is "not a target". */
  doubted: z.array(z.object({ id: z.int(), classId: z.int().nullable() })),
  /** The chips whose labels would settle the most, best first. */
  next: z.array(z.int()),
});
export type Discovery = z.infer<typeof Discovery>;

/** The first call, and the first after chips were added, compares all chips in a job. */
export const discovery = {
  groups: oc.input(z.object({ breadth: Breadth.optional() })).output(Discovery),
  /** These chips, and then those most like them at any aspect. */
  similar: oc.input(z.object({ ids: z.array(z.int()) })).output(z.array(z.int())),
};
