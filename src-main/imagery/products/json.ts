// Vendors' JSON changes from version to version, so a field that is absent or of another type is just not known.
import * as z from 'zod';

export const number = z.union([z.number(), z.string().transform(parseFloat)]).catch(NaN);
export const text = z.string().optional().catch(undefined);
export const texts = z.array(z.string()).optional().catch(undefined);
export const vector = z.tuple([z.number(), z.number(), z.number()]).catch([NaN, NaN, NaN]);

/** An object that reads as an empty one where it is absent. */
export const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.object(shape).catch(() => z.object(shape).parse({}));
