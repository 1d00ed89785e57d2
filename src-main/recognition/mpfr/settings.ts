import * as z from 'zod';

const BACKBONE_NAMES = ['compact', 'resnet-18', 'resnet-50', 'vgg-16'] as const;
export type BackboneName = (typeof BACKBONE_NAMES)[number];

/** The settings that shape the trained network. The rest only say how it is used. */
const network = {
  preset: z.enum(['compact', 'paper']).default('compact').meta({
    title: 'Preset',
    description: 'compact trains in about a minute on a laptop. paper is as published, and takes hours without a GPU.',
  }),
  backbone: z
    .enum(['preset', ...BACKBONE_NAMES])
    .default('preset')
    .meta({ title: 'Backbone', description: 'The network behind the attention stem.' }),
  epochs: z.int().min(0).max(1000).default(0).meta({
    title: 'Epochs',
    description: 'How often the network sees each chip of the first classes. 0 leaves it to the preset.',
  }),
  scattering: z.enum(['preset', 'on', 'off']).default('preset').meta({
    title: 'Scattering map',
    description: 'Show the network each chip’s scattering centres beside its amplitude. Fitting them takes time.',
  }),
  stem: z.enum(['attention', 'multi-scale', 'plain']).default('attention').meta({
    title: 'Stem',
    description:
      'plain is one 3 × 3 convolution. multi-scale has four branches, and attention also weighs their output.',
  }),
  loss: z.enum(['joint', 'contrastive', 'margin', 'cross-entropy']).default('joint').meta({
    title: 'Loss',
    description: 'joint is the sum of the supervised contrastive loss and the additive angular margin loss.',
  }),
};

export const MpfrSettings = z.strictObject({
  ...network,
  features: z.enum(['preset', 'middle', 'last']).default('preset').meta({
    title: 'Features',
    description: 'Which of the network’s stages describe a chip. The middle ones suit new classes better.',
  }),
  classifier: z.enum(['preset', 'nearest', 'replay']).default('preset').meta({
    title: 'Classifier',
    description: 'nearest compares a chip with the prototypes. replay trains a linear layer on draws about them.',
  }),
  prototypes: z.int().min(0).max(512).default(0).meta({
    title: 'Prototypes',
    description: 'The most centres that a class keeps. 0 leaves it to the preset.',
  }),
});
export type MpfrSettings = z.infer<typeof MpfrSettings>;

/** Drops the other settings. */
export const NetworkSettings = z.object(network);
