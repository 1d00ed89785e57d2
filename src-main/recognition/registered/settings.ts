import * as z from 'zod';

export const RegisteredSettings = z.strictObject({
  prototypes: z.int().min(8).max(512).default(160).meta({
    title: 'Prototypes',
    description: 'The most views of its target that a class keeps. More suit a varied class, and are slower to score.',
  }),
});
export type RegisteredSettings = z.infer<typeof RegisteredSettings>;
