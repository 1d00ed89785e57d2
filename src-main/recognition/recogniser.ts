import type * as z from 'zod';
import type { Settings } from '../../src-preload/terms.ts';
import type { Chip } from '../imagery/chip.ts';

/**
 * Everything that is learned about one class. It is stored as CBOR, so a method may add numbers, strings, arrays,
 * plain objects and typed arrays. It holds no chip.
 */
export interface ClassPart {
  /** The objective after each round, for a method that iterates. */
  lossCurve?: number[];
}

export interface Lesson<Part, MethodSettings> {
  /** One or more chips of the class, in an order that depends only on their content. */
  chips: Chip[];
  /** What was learned from other chips of this class, which are no longer at hand. */
  earlier?: Part;
  settings: MethodSettings;
  seed: number;
  onProgress?: (fraction: number) => void;
}

export interface Prediction {
  /** The place of the best class among the parts that the scorer was given. */
  best: number;
  /** Higher means more surely a learned class; below zero the answer is "unknown". Always finite. */
  known: number;
  /** For each class, the chance that it is the right one, given that one of them is. */
  probabilities: Float32Array;
}

/** Values on the scale in which the method compares them, row by row. */
export interface Picture {
  width: number;
  height: number;
  values: Float32Array;
}

/** How one class accounts for a chip. The residual is the window less the reconstruction. */
export interface Fit {
  window: Picture;
  reconstruction: Picture;
}

export interface Scorer {
  /** Takes any number of chips. A chip's prediction does not depend on the others in the call. */
  predict(chips: Chip[]): Prediction[];
  explain(chip: Chip, classIndex: number): Fit;
  dispose(): void;
}

/** A way to recognise targets. It learns one class at a time, and sees no chip of any other. */
export interface Recogniser<Part extends ClassPart = ClassPart, MethodSettings extends Settings = Settings> {
  learn(lesson: Lesson<Part, MethodSettings>): Part;
  scorer(parts: Part[], settings: MethodSettings): Scorer;
}

/** A row of the table of methods. It is read without TensorFlow, which only `load` brings in. */
export interface Method {
  summary: string;
  /** A flat object. Each field has a default, its limits, and a `title` and `description` for the interface. */
  settings: z.ZodType<Settings>;
  load(): Promise<Recogniser>;
}
