// The shape of the network, which is known without TensorFlow.

/** The channels at a quarter, an eighth, a sixteenth and a thirty-second of the image's side. */
const CHANNELS = [32, 48, 64, 96];

/** Pixels between the cells for which the network answers. */
export const STRIDE_PX = 8;

/** The sides of an image are multiples of this, and the network answers alike only for shifts by it. */
export const LATTICE_PX = 32;

/**
 * What it gives for each cell: the logit of its score, the offset of the box's centre, the logarithms of the box's half
 * sides and of the target's own half axes, and the doubled angle of its length as a vector.
 */
export const OUTPUT = { logit: 0, x: 1, y: 2, width: 3, height: 4, major: 5, minor: 6, cos: 7, sin: 8 };
export const OUTPUT_COUNT = 9;

/** The half side that an output of 0 stands for. */
export const USUAL_HALF_PX = 14;

/** A convolution, a batch normalisation and a ReLU. */
export interface Layer {
  kernel: number;
  stride: number;
  inputs: number;
  outputs: number;
}

const layer = (kernel: number, stride: number, inputs: number, outputs: number): Layer => ({
  kernel,
  stride,
  inputs,
  outputs,
});

/** In the order in which network.ts uses them. Nothing is computed at full size, where a processor's time would go. */
export const LAYERS = [
  layer(8, 4, 1, CHANNELS[0]),
  ...[1, 2, 3].flatMap((level) => [
    layer(3, 2, CHANNELS[level - 1], CHANNELS[level]),
    layer(3, 1, CHANNELS[level], CHANNELS[level]),
  ]),
  ...[2, 1].flatMap((level) => [
    layer(1, 1, CHANNELS[level + 1], CHANNELS[level]),
    layer(3, 1, CHANNELS[level], CHANNELS[level]),
  ]),
];

/** Each layer's filter, scale and offset, and then the filter and bias of the output. */
export const WEIGHT_SHAPES = [
  ...LAYERS.flatMap(({ kernel, inputs, outputs }) => [[kernel, kernel, inputs, outputs], [outputs], [outputs]]),
  [1, 1, CHANNELS[1], OUTPUT_COUNT],
  [OUTPUT_COUNT],
];
