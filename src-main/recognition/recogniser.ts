// What a method must offer. `life-cycle.ts` calls its steps in order, for the app and for experiments alike.
import type * as z from 'zod';
import type { Settings, TrainingCurves } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import type { Frame } from '../preprocess/frame.ts';
import type { Records } from './records.ts';

/**
 * Everything that is learned about one class. Like all of a method's data it is stored as CBOR, so it may hold numbers,
 * strings, arrays, plain objects and typed arrays. It holds no chip.
 */
export interface ClassModel {
  /** The objective after each round, for a method that iterates. */
  lossCurve?: number[];
}

/** What is trained once, on the first classes, and kept by every later model. */
export interface SharedData {
  curves: TrainingCurves;
}

/** A method's data, with the revision of the method that made it. */
export interface Stored<Data = unknown> {
  /** Differs wherever the data does, so it can key a cache. It may change when the data is saved. */
  id: string;
  revision: number;
  data: Data;
}

/** A model as its method sees it. Negative examples are learned like a class, and are never an answer. */
export interface LoadedModel<Class = ClassModel, MethodSettings = Settings> extends Records<Stored> {
  /** That of the update which made the model. Its classes may be older. */
  revision: number;
  settings: MethodSettings;
  classes: { learned: Stored<Class>; negatives?: Stored<Class> }[];
  background?: Stored<Class>;
}

export interface TrainingChip extends Chip {
  /** Shared by the chips that show one object or one look. A chip without one stands alone. */
  group?: string;
}

export interface SharedTrainingInput<MethodSettings> {
  /** The chips of each class. */
  classes: Chip[][];
  settings: MethodSettings;
  seed: number;
  /** What `checkpoint` returned in an earlier run on this same input. */
  checkpoint?: unknown;
  /** To be awaited between steps, with no tensor scope open, so that other work can run. */
  pause: (progress?: { curves: TrainingCurves; checkpoint: () => unknown }) => Promise<void>;
}

export interface TrainingInput<Class, MethodSettings> {
  /** One or more chips of the class, in an order that depends only on their content. */
  chips: TrainingChip[];
  /** What was learned from other chips of this class, which are no longer at hand, and by which revision. */
  earlier?: Class;
  earlierRevision?: number;
  /** The chips are negative examples, of any kind and size. Blank ones teach nothing, which is no error. */
  isNegative?: boolean;
  shared?: unknown;
  settings: MethodSettings;
  seed: number;
  onProgress?: (fraction: number) => void;
}

export interface Prediction {
  /** The place of the best class in the model. */
  best: number;
  /** Higher means more surely a learned class; below zero the answer is "unknown". Always finite. */
  known: number;
  /** For each class, the chance that it is the right one. */
  probabilities: Float32Array;
  /** The best class is provisional and may be it, so that an "unknown" is offered as "possibly" that class. */
  possibly?: boolean;
}

/** Values on the scale in which the method compares them, row by row. */
export interface Picture {
  width: number;
  height: number;
  values: Float32Array;
}

/** How one class accounts for a chip. The residual is the window less the reconstruction. */
export interface Reconstruction {
  window: Picture;
  reconstruction: Picture;
}

/** Places for chips, and for each class's prototypes, in a space in which the method finds near ones alike. */
export interface Embedding {
  chips: { place: number[]; best: number }[];
  prototypes: number[][][];
}

export interface Scorer {
  /** Takes any number of chips. A chip's prediction does not depend on the others in the call. */
  predict(chips: Chip[]): Prediction[];
  explain(chip: Chip, classIndex: number): Reconstruction;
  embed?(chips: Chip[]): Embedding;
  dispose(): void;
}

/** The steps of learning, in the order in which they run. */
export interface Learning<Class extends ClassModel = ClassModel, MethodSettings extends Settings = Settings> {
  learnShared?(input: SharedTrainingInput<MethodSettings>): Promise<SharedData>;
  /**
   * One class model from two that grew apart, with no chip of either. `commonShare` of the other's chips taught
   * the first too. Nothing if they are too unlike in geometry or revision.
   */
  combine?(
    one: Stored<Class>,
    other: Stored<Class>,
    settings: MethodSettings,
    seed: number,
    commonShare: number,
  ): Class | undefined;
  /** One class, or one set of negative examples. It sees no chip of any other. */
  learn(input: TrainingInput<Class, MethodSettings>): Class;
  /** Whether `learnJoint` is given the chips of the classes that this update changes. It never gets any other. */
  jointReadsChips?(settings: MethodSettings): boolean;
  /** The last step, over all classes. What it returns, if anything, holds only for these very classes in this order. */
  learnJoint?(model: LoadedModel<Class, MethodSettings>, chips: (Chip[] | undefined)[], seed: number): unknown;
  /** Whether a class has too little behind it to name all that it fits. */
  isProvisional?(learned: Stored<Class>): boolean;
}

/** A way to recognise targets. */
export interface Recogniser<
  Class extends ClassModel = ClassModel,
  MethodSettings extends Settings = Settings,
> extends Learning<Class, MethodSettings> {
  scorer(model: LoadedModel<Class, MethodSettings>): Scorer;
  /** The geometries in which a class was learned. */
  framesOf(learned: Class): Frame[];
}

/** A row of the table of methods. It is read without TensorFlow, which only `load` brings in. */
export interface Method {
  summary: string;
  /**
   * Raised by any change to what the method learns or to how it scores. The code goes on scoring models of every
   * earlier revision as it did.
   */
  revision: number;
  /** A flat object. Each field has a default, its limits, and a `title` and `description` for the interface. */
  settings: z.ZodType<Settings>;
  /** For a method that has `learnShared`: those of the settings that its shared data depends on. */
  sharedSettings?(settings: Settings): Settings;
  /** Whether its recogniser has `combine`, uses negative examples, and reads scattering maps. */
  combines?: boolean;
  usesNegatives?: boolean;
  usesScattering?(settings: Settings): boolean;
  /** Whether a model from a file has this method's fields, in sizes that are safe to load. */
  validate(model: LoadedModel<unknown>): boolean;
  load(): Promise<Recogniser>;
}
