import * as z from 'zod';

/** The paper's values. It gives no γ, and does not take the square root. */
export const DictionarySettings = z.strictObject({
  window: z.int().min(8).max(256).default(64).meta({
    title: 'Window',
    description: 'The side, in pixels, of the square that is cut from the centre of each chip.',
  }),
  atoms: z.int().min(1).max(256).default(40).meta({
    title: 'Atoms',
    description: 'The size of each class’s dictionary. A class with fewer chips gets one atom a chip.',
  }),
  lambda1: z.number().min(0).max(1).default(0.1).meta({
    title: 'Sparsity (λ1)',
    description: 'A higher value makes each training chip use fewer atoms.',
  }),
  lambda2: z.number().min(0).max(10).default(0.01).meta({
    title: 'Divergence (λ2)',
    description: 'A higher value draws the codes of a class’s chips closer to their mean.',
  }),
  gamma: z.number().min(0.0001).max(10).default(0.01).meta({
    title: 'Code weight (γ)',
    description: 'How much a code far from the class’s mean counts against that class when a chip is scored.',
  }),
  rounds: z.int().min(1).max(1000).default(45).meta({
    title: 'Rounds',
    description: 'How often the codes and then the atoms are updated.',
  }),
  squareRoot: z.boolean().default(true).meta({
    title: 'Square root',
    description: 'Compare the square roots of the amplitudes, so that a few bright pixels do not decide alone.',
  }),
});
export type DictionarySettings = z.infer<typeof DictionarySettings>;
