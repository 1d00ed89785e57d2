import type * as z from 'zod';
import type { Settings, TrainingCurves } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import type { StoredModel } from './stored.ts';

/**
 * Everything that is learned about one class. It is stored as CBOR, so a method may add numbers, strings, arrays,
 * plain objects and typed arrays. It holds no chip.
 */
export interface ClassPart {
  /** The objective after each round, for a method that iterates. */
  lossCurve?: number[];
}

/** A network that all classes of a model share. It is trained once, on the first classes, and stored like a part. */
export interface Extractor {
  curves: TrainingCurves;
}

export interface ExtractorLesson<MethodSettings> {
  /** The chips of each class. */
  classes: Chip[][];
  settings: MethodSettings;
  seed: number;
  /** What `checkpoint` returned in an earlier run of this same lesson. */
  checkpoint?: unknown;
  /** To be awaited between steps, with no tensor scope open, so that other work can run. */
  pause: (progress?: { curves: TrainingCurves; checkpoint: () => unknown }) => Promise<void>;
}

/** One class's weights in a classifier over all classes, which is trained again whenever any class changes. */
export type Head = Float32Array;

export interface HeadLesson<Part, MethodSettings> {
  /** Only a class that has just been learned comes with chips. */
  classes: { part: Part; chips?: Chip[] }[];
  extractor?: Extractor;
  settings: MethodSettings;
  seed: number;
}

export interface Lesson<Part, MethodSettings> {
  /** One or more chips of the class, in an order that depends only on their content. */
  chips: Chip[];
  /** What was learned from other chips of this class, which are no longer at hand. */
  earlier?: Part;
  extractor?: Extractor;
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
  /** Places for these chips, and for each class's prototypes, in a space in which the method finds near ones alike. */
  locate?(chips: Chip[]): { chips: { place: number[]; best: number }[]; prototypes: number[][][] };
  dispose(): void;
}

/** A way to recognise targets. It learns one class at a time, and sees no chip of any other once it has its extractor. */
export interface Recogniser<Part extends ClassPart = ClassPart, MethodSettings extends Settings = Settings> {
  learn(lesson: Lesson<Part, MethodSettings>): Part;
  scorer(parts: Part[], settings: MethodSettings, shared?: { extractor?: Extractor; heads?: Head[] }): Scorer;
  learnExtractor?(lesson: ExtractorLesson<MethodSettings>): Promise<Extractor>;
  learnHeads?(lesson: HeadLesson<Part, MethodSettings>): Head[];
}

/** A row of the table of methods. It is read without TensorFlow, which only `load` brings in. */
export interface Method {
  summary: string;
  /** A flat object. Each field has a default, its limits, and a `title` and `description` for the interface. */
  settings: z.ZodType<Settings>;
  /** Whether its recogniser needs `learnExtractor` and `learnHeads` to be called, and reads scattering maps. */
  hasExtractor?: boolean;
  hasHeads?(settings: Settings): boolean;
  usesScattering?(settings: Settings): boolean;
  /** Those of the settings that its extractor depends on. Experiments that agree in them share one. */
  extractorSettings?(settings: Settings): Settings;
  /** Whether a model from a file has this method's fields, in sizes that are safe to load. */
  isSound(model: StoredModel, settings: Settings): boolean;
  load(): Promise<Recogniser>;
}
