// Finds the chips that are most like a chip in texture and shape, for chips whose view no other matches.
import { deviation, mean, range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf } from '../../tensor/tensorflow.ts';
import { descriptorsOf, type Descriptor } from '../descriptor/descriptor.ts';
import { DESCRIPTOR_LENGTH, OPTIONAL_FEATURES } from '../descriptor/layout.ts';

const FEATURES = range(OPTIONAL_FEATURES, DESCRIPTOR_LENGTH);

/** Rows of anchors, best first, and how alike each is. */
export interface Nearest {
  anchors: Int32Array;
  cosines: Float32Array;
}

/** The first anchors set each feature's mean and standard deviation, so they must be a fair sample. */
export class DescriptorIndex {
  readonly #frame: Frame;
  readonly #means: number[];
  readonly #deviations: number[];
  /** Each of unit length. */
  readonly #anchors: Float32Array[];

  constructor(chips: Chip[], frame: Frame) {
    const descriptors = descriptorsOf(chips, frame);
    this.#frame = frame;
    this.#means = FEATURES.map((feature) => mean(descriptors, (descriptor) => descriptor[feature])!);
    this.#deviations = FEATURES.map((feature) => deviation(descriptors, (descriptor) => descriptor[feature]) || 1);
    this.#anchors = descriptors.map((descriptor) => this.#direction(descriptor));
  }

  add(chips: Chip[]): void {
    this.#anchors.push(...descriptorsOf(chips, this.#frame).map((descriptor) => this.#direction(descriptor)));
  }

  /** [chips, count]. Cosines are moved up to run from 0 to 1, so that chance lies at a half, as it does for views. */
  search(chips: Chip[], own: number[], count: number): Nearest {
    const fresh = descriptorsOf(
      chips.filter((_, i) => own[i] >= this.#anchors.length),
      this.#frame,
    );
    const directions = own.map((place) => this.#anchors[place] ?? this.#direction(fresh.shift()!));
    const matrixOf = (rows: Float32Array[]): ReturnType<typeof tf.tensor2d> => {
      const values = new Float32Array(rows.length * FEATURES.length);
      rows.forEach((row, i) => values.set(row, i * FEATURES.length));
      return tf.tensor2d(values, [rows.length, FEATURES.length]);
    };
    return withTensors(() => {
      const { values, indices } = tf.topk(matrixOf(directions).matMul(matrixOf(this.#anchors), false, true), count);
      return { anchors: indices.dataSync<'int32'>(), cosines: values.add(1).div(2).dataSync<'float32'>() };
    });
  }

  #direction(descriptor: Descriptor): Float32Array {
    const scores = Float32Array.from(
      FEATURES,
      (feature, i) => (descriptor[feature] - this.#means[i]) / this.#deviations[i],
    );
    const length = Math.hypot(...scores) || 1;
    return scores.map((score) => score / length);
  }
}
