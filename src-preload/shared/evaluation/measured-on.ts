import * as z from 'zod';

/** Where a trait lay for nine in ten of so many chips. */
const Range = z.object({ low: z.number(), high: z.number(), chips: z.int().positive() });

/** What a version's test chips were like, and the share of those of its own classes that it called unknown. */
export const MeasuredOn = z.object({ grain: Range, speckle: Range, unknownShare: z.number() });
export type MeasuredOn = z.infer<typeof MeasuredOn>;
