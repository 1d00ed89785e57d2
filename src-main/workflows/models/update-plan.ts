import { group } from 'd3-array';
import type { ClassChange, UpdatePlan, UpdateRequest } from '../../../src-preload/contract/models.ts';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { completeSettings, DEFAULT_METHOD, methodNamed } from '../../recognition/methods.ts';
import type { Learned, Model } from '../../recognition/model.ts';
import { recordsOf } from '../../recognition/records.ts';
import type { Example } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';
import { supersededText } from '../../../src-preload/shared/evaluation/wording.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { planDetector, type PlannedDetector } from '../detector/plan.ts';
import { liveModel } from './classifier.ts';
import { importedBase, importedBases, irreplaceableBases } from './imported-classes.ts';
import type { Draft, ModelDraft } from './learn.ts';
import { comesTo, draftNegatives, negativeExamples } from './negatives.ts';
import { learnsAlike, sharedCacheKey, trainingInputFor, type Learner } from './training-input.ts';

/** With fewer training chips, a class seldom covers enough aspects. */
const FEW_CHIPS = 20;

export interface PlannedClass extends Draft {
  id: number;
  name: string;
  change: ClassChange;
  examples: Example[];
  negatives?: Draft;
  /** For a removed class: why, in words that follow its name. */
  cause?: string;
}

export interface Plan extends Omit<UpdatePlan, 'classes' | 'notTargets' | 'detector'>, ModelDraft {
  /** The live version that it was made against. */
  parent: number | null;
  /** The waiting candidates whose place its own takes. */
  replaces: number[];
  classes: PlannedClass[];
  /** Whether what is not a target differs from the live model's. */
  backgroundChanges: boolean;
  /** The detector that the model has, unless another is to be learned. */
  detector?: Learned;
  plannedDetector?: PlannedDetector;
}

const trainingOf = (examples: Example[]): Example[] => examples.filter(({ role }) => role === 'train');

/** The live model's shared data is kept while method and settings are. A candidate's is, if it had the same chips. */
function sharedAtHand(
  learner: Learner,
  examples: Example[],
  live: Model | undefined,
  candidates: Model[],
): Learned | undefined {
  if (!methodNamed(learner.method).sharedSettings) return undefined;
  if (live && learnsAlike(live, { ...learner, shared: live.shared })) return live.shared;
  const cacheKey = sharedCacheKey(learner, [...group(trainingOf(examples), ({ classId }) => classId).values()]);
  return candidates.find(({ shared }) => shared?.cacheKey === cacheKey)?.shared;
}

function warningsFor({ name, change, examples, input, cause }: PlannedClass): string[] {
  if (change === 'removed') return [`${name} ${cause}, and will be taken out of the model.`];
  if (!input || input.base) return [];
  const { chips } = input;
  const isOneScene = chips.length > 1 && new Set(examples.map(({ sceneKey, hash }) => sceneKey ?? hash)).size === 1;
  return [
    chips.length < FEW_CHIPS &&
      `${name} has only ${counted(chips.length, 'training chip')}. Expect it to be missed at other aspects.`,
    isOneScene && `All chips of ${name} come from one scene, so its score may not hold in another.`,
  ].filter((warning) => warning !== false);
}

/** Works out what an update would do, from hashes alone: it reads no chip. */
export function planUpdate(project: Project, request: UpdateRequest): Plan {
  const live = liveModel(project);
  const method = request.method ?? live?.method ?? DEFAULT_METHOD;
  const inherited: Settings = method === live?.method ? live.settings : {};
  const chosen = { method, settings: completeSettings(method, { ...inherited, ...request.settings }) };
  const states = project.classes.states();
  const retiredIds = new Set(states.flatMap(({ id, retired }) => (retired ? [id] : [])));
  const allExamples = project.labels.examples().filter(({ classId }) => !retiredIds.has(classId));
  const parent = project.versions.live()?.version ?? null;
  const candidates = project.versions.candidates().map((record) => ({ ...record, ...project.versions.model(record) }));
  const learner = { ...chosen, shared: sharedAtHand(chosen, allExamples, live, candidates) };
  const { revision } = methodNamed(method);
  const canGrow = live !== undefined && learnsAlike(live, learner);

  const liveClasses = new Map(live?.classes.map((one) => [one.id, one]));
  const cache = new Map([...candidates, ...(live ? [live] : [])].flatMap(recordsOf).map((one) => [one.cacheKey, one]));
  const negativesByClass = negativeExamples(project, method);
  const negativesOf = (id: number | null, inLive?: Learned): Draft | undefined =>
    draftNegatives(learner, negativesByClass.get(id), canGrow ? inLive : undefined, cache);
  const examplesByClass = group(allExamples, ({ classId }) => classId);
  const bases = importedBases(project, live);
  const stranded: string[] = [];
  const unmergeable: string[] = [];

  const classes = states.flatMap(({ id, name, retired, mergedInto }): PlannedClass[] => {
    const examples = examplesByClass.get(id) ?? [];
    const training = trainingOf(examples);
    const { learned: inLive, negatives: liveNegatives } = liveClasses.get(id) ?? {};
    const removed = (cause: string): PlannedClass[] =>
      inLive ? [{ id, name, examples, change: 'removed', cause }] : [];
    if (retired) return removed(mergedInto ? `is merged into ${project.classes.state(mergedInto).name}` : 'is retired');
    const irreplaceable = irreplaceableBases(project, id, bases.get(id), examples);
    const liveBase = inLive && importedBase(inLive);
    const imported = irreplaceable.at(0) ?? bases.get(id)?.find(({ hash }) => hash === liveBase?.hash);
    const lacksOldChips = irreplaceable.length > 0;
    if (lacksOldChips && !canGrow) stranded.push(name);
    if (irreplaceable.length > 1) unmergeable.push(name);

    const negatives = negativesOf(id, liveNegatives);
    const planned = (change: ClassChange, how?: Draft): PlannedClass[] => [
      { id, name, examples, change, negatives, ...how },
    ];
    const settledOn = (learned: Learned): PlannedClass[] =>
      planned(
        !inLive ? 'added' : learned.hash === inLive.hash && comesTo(negatives, liveNegatives) ? 'unchanged' : 'changed',
        { learned },
      );
    // One of an earlier revision is learned again where its chips are at hand.
    const isCurrent = training.length === imported?.chipHashes.length && imported.revision === revision;
    const mayStand = imported && canGrow && (lacksOldChips || isCurrent);
    if (mayStand && trainingInputFor(learner, training, imported).chips.length === 0) return settledOn(imported);
    if (training.length === 0) return removed('has no training chips left');
    const input = trainingInputFor(learner, training, lacksOldChips ? imported : undefined);
    const ready = cache.get(input.cacheKey);
    if (ready && ready.hash === inLive?.hash) return settledOn(inLive);
    return planned(inLive ? 'changed' : 'added', { input, learned: ready });
  });

  const testOnly = states.filter(({ id }) => examplesByClass.has(id) && !classes.some((planned) => planned.id === id));
  const warnings = [
    ...classes.flatMap(warningsFor),
    ...testOnly.map(({ name }) => `${name} has only test chips, so it is not learned. They measure unknowns instead.`),
  ];
  if (methodNamed(method).sharedSettings && !learner.shared && classes.length > 0) {
    warnings.push(
      'This update first trains a network on these classes, so it takes longer. Later updates keep that network.',
    );
  }
  const revised = classes.filter(
    ({ id, input }) => canGrow && input && (liveClasses.get(id)?.learned.revision ?? revision) < revision,
  );
  if (revised.length > 0) {
    warnings.push(
      `The method has a new revision, so ${counted(revised.length, 'class is', 'classes are')} learned again.`,
    );
  }
  const rivals = candidates.filter((one) => one.method === method && one.importedFrom === null);
  const replaces = rivals.map(({ version }) => version);
  // The threshold that the analyst chose last, which means the same only on the same scale.
  const threshold =
    [live, ...rivals.filter((one) => one.parent === parent)].findLast(
      (one) => one?.revision === revision && learnsAlike(one, learner),
    )?.threshold ?? 0;
  const background = negativesOf(null, live?.background);
  const backgroundChanges = !comesTo(background, live?.background);
  // Minutes of training are not lost with the waiting candidate that this update replaces.
  const detector = rivals.findLast((one) => one.parent === parent)?.detector ?? live?.detector;
  const plannedDetector = request.learnDetector && planDetector(project, live?.detector);
  warnings.push(...(plannedDetector?.warnings ?? []));
  const obstacle =
    plannedDetector?.obstacle ?? obstacleTo(classes, backgroundChanges || !!plannedDetector, stranded, unmergeable);
  const kept = threshold === 0 ? '' : `, and keeps the threshold of ${threshold}`;
  const replacement = replaces.length > 0 && !obstacle ? `Training replaces ${supersededText(replaces)}${kept}.` : null;
  return {
    ...learner,
    parent,
    replaces,
    replacement,
    threshold,
    classes,
    background,
    backgroundChanges,
    detector,
    plannedDetector,
    warnings,
    obstacle,
  };
}

function obstacleTo(
  classes: PlannedClass[],
  changesMore: boolean,
  stranded: string[],
  unmergeable: string[],
): string | null {
  if (unmergeable.length > 0) {
    return `The live model holds ${unmergeable[0]} as two classes from a model file, and this project lacks their chips. Import them, or restore the merged class.`;
  }
  if (stranded.length > 0) {
    return `Another method or other settings must learn every class again, and this project lacks the chips of ${stranded.join(', ')}.`;
  }
  if (classes.every(({ change }) => change === 'removed'))
    return 'There are no training chips. Import or label some first.';
  if (!changesMore && classes.every(({ change }) => change === 'unchanged'))
    return 'Nothing has changed since the live model. Label more chips first.';
  return null;
}

export function describePlan({ classes, method, settings, warnings, obstacle, ...plan }: Plan): UpdatePlan {
  const countOf = (negatives?: Draft): number => negatives?.input?.chips.length ?? 0;
  return {
    method,
    settings,
    warnings,
    obstacle,
    replacement: plan.replacement,
    detector: plan.plannedDetector?.summary ?? null,
    notTargets: { chips: countOf(plan.background), changed: plan.backgroundChanges },
    classes: classes.map(({ id, name, change, examples, negatives }) => {
      const train = trainingOf(examples).length;
      return { id, name, change, train, test: examples.length - train, ruledOut: countOf(negatives) };
    }),
  };
}
