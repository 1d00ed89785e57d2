import { oc } from '@orpc/contract';
import * as z from 'zod';
import { ReportFormat, Settings, TrainingCurves } from '../shared/terms.ts';
import { DetectorPlan, DetectorRequest, DetectorReview } from './detector.ts';

export { MODEL_EXTENSION } from '../shared/constants.ts';

export const MethodSummary = z.object({
  name: z.string(),
  summary: z.string(),
  settings: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      description: z.string(),
      type: z.enum(['number', 'integer', 'boolean', 'string']),
      default: Settings.valueType,
      minimum: z.number().optional(),
      maximum: z.number().optional(),
      choices: z.array(z.string()).optional(),
    }),
  ),
});
export type MethodSummary = z.infer<typeof MethodSummary>;

/** What is left out is as in the live model, or the default where there is none. */
export const UpdateRequest = z.object({
  method: z.string().optional(),
  settings: Settings.optional(),
  /** Learn the detector too. */
  learnDetector: DetectorRequest.optional(),
});
export type UpdateRequest = z.infer<typeof UpdateRequest>;

export const ClassChange = z.enum(['added', 'changed', 'unchanged', 'removed']);
export type ClassChange = z.infer<typeof ClassChange>;

export const UpdatePlan = z.object({
  method: z.string(),
  settings: Settings,
  classes: z.array(
    z.object({
      id: z.int(),
      name: z.string(),
      change: ClassChange,
      train: z.int(),
      test: z.int(),
      /** Chips that are said not to be of this class. */
      ruledOut: z.int(),
    }),
  ),
  notTargets: z.object({ chips: z.int(), changed: z.boolean() }),
  /** Where the detector is to be learned. */
  detector: DetectorPlan.nullable(),
  warnings: z.array(z.string()),
  /** Which waiting candidates it would replace, if any. */
  replacement: z.string().nullable(),
  /** Why the update cannot run, if it cannot. */
  obstacle: z.string().nullable(),
});
export type UpdatePlan = z.infer<typeof UpdatePlan>;

/** `count` of `total` chips, which show `groups` objects or looks, with a 95% Wilson interval over those. */
export const Share = z.object({
  count: z.int(),
  total: z.int(),
  groups: z.int(),
  value: z.number(),
  low: z.number(),
  high: z.number(),
});
export type Share = z.infer<typeof Share>;

/** Of the chips of learned classes: those whose best class is right, and those that are given the right or a wrong name. */
export const Totals = z.object({
  accuracy: Share.nullable(),
  namedRightly: Share.nullable(),
  namedWrongly: Share.nullable(),
});
export type Totals = z.infer<typeof Totals>;

/** How many test chips count in no figure, by the reason. */
export const LeftOut = z.object({
  /** The version learned from another chip of the same object or look. */
  leaking: z.int(),
  /** The version that it is compared with has no fair score for them. */
  unshared: z.int(),
  /** A threshold that was set by hand is chosen on them. */
  validation: z.int(),
});
export type LeftOut = z.infer<typeof LeftOut>;

export const Evaluation = Totals.extend({
  id: z.int(),
  version: z.int(),
  /** The evaluation whose chips it is confined to, so that the two can be compared. */
  comparedWith: z.int().nullable(),
  /** Test chips or their labels have changed since. */
  stale: z.boolean(),
  /** The rows, and in the same order the columns. A null share was not measured. */
  classes: z.array(
    z.object({
      id: z.int(),
      name: z.string(),
      inModel: z.boolean(),
      /** Too small to spare test chips: each chip was scored by a model that was learned without it. */
      crossValidated: z.boolean(),
      recall: Share.nullable(),
      precision: Share.nullable(),
    }),
  ),
  /** counts[truth][answer]. Each row has one more column than there are classes, for "unknown". */
  counts: z.array(z.array(z.int())),
  /** Of the chips of other classes: those that are called unknown. */
  unknownsRejected: Share.nullable(),
  /** Of unknown objects: those that are given a name. `standIns` of them are chips scored with their class taken out. */
  unknownsAccepted: Share.nullable(),
  standIns: z.int(),
  leftOut: LeftOut,
  /** The totals with the chips that are left out put back, where there are any. */
  withLeftOut: Totals.nullable(),
});
export type Evaluation = z.infer<typeof Evaluation>;

export const VersionState = z.enum(['candidate', 'live', 'rejected', 'retired']);
export type VersionState = z.infer<typeof VersionState>;

const Decided = z.object({ action: z.string(), by: z.string(), reason: z.string(), at: z.string() });

export const VersionSummary = z.object({
  version: z.int(),
  state: VersionState,
  /** The version that was live when this one was made. */
  parent: z.int().nullable(),
  /** The version whose place it took as the live model, and to which a roll back goes. */
  replaced: z.int().nullable(),
  method: z.string(),
  revision: z.int(),
  settings: Settings,
  /** How far it is from the method's own threshold for "unknown". Above 0 is stricter. */
  threshold: z.number(),
  classes: z.array(z.string()),
  /** Those that have too few chips to name all that they fit, and offer the rest as "possibly" theirs. */
  provisional: z.array(z.string()),
  createdAt: z.string(),
  /** The model file that it came from. */
  importedFrom: z.string().nullable(),
  /** It has a learned detector. Otherwise the CFAR searches for it. */
  hasDetector: z.boolean(),
  /** Fitting alone, without start-up or evaluation. */
  learnSeconds: z.number(),
  /** The last decision that was made on it. */
  decision: Decided.nullable(),
  /** The one that first made it live, which a roll back to it does not change. */
  approval: Decided.nullable(),
});
export type VersionSummary = z.infer<typeof VersionSummary>;

/** What speaks against a version. `name` is the class that it is about, or empty where it is about them all. */
export const Concern = z.object({
  kind: z.enum([
    'rejection',
    'detector',
    'worse',
    'precision',
    'seldom-recalled',
    'absorbs',
    'replaced',
    'removed',
    'not-measured',
    'one-source',
  ]),
  name: z.string(),
  text: z.string(),
});
export type Concern = z.infer<typeof Concern>;

export const Review = z.object({
  /** Changes whenever what it shows does. */
  stamp: z.string(),
  summary: VersionSummary,
  /** How it was made, as the history has it. */
  origin: z.string(),
  /** Why a candidate no longer matches the project, if it does not. */
  outdated: z.string().nullable(),
  /** Both have the same chips, rows and columns. `live` is null where there is none, or where this version is live. */
  evaluation: Evaluation,
  live: Evaluation.nullable(),
  /** The totals of the live model and of this version, on the classes that both have learned. */
  commonClasses: z.object({ before: Totals, after: Totals }).nullable(),
  /** The gravest first. Approving despite any needs a reason in the app. */
  concerns: z.array(Concern),
  /** The other waiting candidates, which approving this one rejects. */
  supersedes: z.array(z.int()),
  /** Ids of the chips that the live model answers rightly and this version does not, and of those that it gains. */
  broken: z.array(z.int()),
  mended: z.array(z.int()),
  /** The classes that differ from the live model's, with the objective after each round where the method has one. */
  learned: z.array(z.object({ id: z.int(), name: z.string(), chips: z.int(), lossCurve: z.array(z.number()) })),
  /** For a method with an extractor: how that was trained, and whether it differs from the live model's. */
  extractor: z.object({ curves: TrainingCurves, isNew: z.boolean() }).nullable(),
  detector: DetectorReview.nullable(),
});
export type Review = z.infer<typeof Review>;

/** What other thresholds for "unknown" give on the validation chips, from the most lenient to the strictest. */
export const TradeOff = z.object({
  steps: z.array(z.object({ threshold: z.number(), kept: Share.nullable(), rejected: Share.nullable() })),
  /** How many of the unknown chips belong to a learned class, and were scored with that class taken out. */
  standIns: z.int(),
});
export type TradeOff = z.infer<typeof TradeOff>;

const Place = z.object({ classId: z.int(), at: z.tuple([z.number(), z.number()]) });

/** Chips and prototypes in the unit square. `bestId` is the class that the version takes a chip for. */
export const FeatureMap = z.object({
  chips: z.array(Place.extend({ id: z.int(), bestId: z.int() })),
  prototypes: z.array(Place),
});
export type FeatureMap = z.infer<typeof FeatureMap>;

export const Decision = z.object({ by: z.string().optional(), reason: z.string().optional() });
export type Decision = z.infer<typeof Decision>;

export const HistoryEntry = z.object({
  id: z.int(),
  at: z.string(),
  by: z.string(),
  action: z.enum(['import', 'label', 'update', 'approve', 'reject', 'rollback', 'import-model', 'export-model']),
  version: z.int().nullable(),
  text: z.string(),
  reason: z.string(),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

const Version = z.object({ version: z.int() });

export const updates = {
  methods: oc.output(z.array(MethodSummary)),
  plan: oc.input(UpdateRequest).output(UpdatePlan),
  /** Learns and evaluates a candidate. It replaces those that earlier updates by the same method made. */
  run: oc.input(UpdateRequest).output(VersionSummary),
};

export const models = {
  /** Oldest first, each with its last evaluation. */
  list: oc
    .input(z.object({ state: VersionState }).optional())
    .output(z.array(VersionSummary.extend({ evaluation: Evaluation }))),
  /** For each version with a parent: how each class's recall differs from the parent's, on chips that both were measured on. */
  recallChanges: oc.output(z.array(Version.extend({ name: z.string(), points: z.number() }))),
  review: oc.input(Version).output(Review),
  /** Why the live model's answers for these chips, or these targets of one scene, may not be as good as it measured. */
  advice: oc.input(z.object({ ids: z.array(z.int()) })).output(z.array(z.string())),
  /** For a version that has an extractor. */
  featureMap: oc.input(Version).output(FeatureMap),
  /** Measures a version, and the live model beside it, on the test chips as they are now. */
  evaluate: oc.input(Version),
  tradeOff: oc.input(Version).output(TradeOff),
  /** Makes a candidate that differs from this version only in its threshold. */
  setThreshold: oc.input(Version.extend({ threshold: z.number() })).output(VersionSummary),
  /** `seen` is the review that the analyst was shown. It is refused if that is no longer the truth. */
  approve: oc.input(Decision.extend({ ...Version.shape, seen: z.string() })),
  reject: oc.input(Decision.extend(Version.shape)),
  /** Makes a retired version live: by default, the one that the live model replaced. */
  rollback: oc.input(Decision.extend({ version: z.int().optional() })),
  exportFile: oc.input(Version.extend({ path: z.string() })).output(z.object({ warning: z.string().optional() })),
  saveReport: oc.input(Version.extend({ path: z.string(), format: ReportFormat })),
  /** Makes a candidate. The live model's other classes are kept where method and settings agree. */
  importFile: oc.input(z.object({ path: z.string() })).output(VersionSummary),
  /** Newest first. */
  history: oc.input(z.object({ limit: z.int().positive() })).output(z.array(HistoryEntry)),
};
