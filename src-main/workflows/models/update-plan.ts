import { group, sort } from 'd3-array';
import { isDeepStrictEqual } from 'node:util';
import type { ClassChange, UpdatePlan, UpdateRequest } from '../../../src-preload/contract/models.ts';
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import { completeSettings, DEFAULT_METHOD, methodNamed } from '../../recognition/methods.ts';
import type { Model, StoredPart } from '../../recognition/model.ts';
import type { Example } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { liveModel } from './classifier.ts';
import { importedBase, importedBases, irreplaceableParts } from './imported-parts.ts';

/** With fewer training chips, a class seldom covers enough aspects. */
const FEW_CHIPS = 20;

/** An extractor learns from at most this many chips, so that its memory is bounded. Its classes learn from them all. */
const MAX_EXTRACTOR_CHIPS = 4096;

/** What an extractor is to be trained on. */
export interface ExtractorRecipe {
  classes: Example[][];
  digest: string;
}

/** What one class is to be learned from. */
export interface Recipe {
  /** The part from a model file that it grows from, whose own chips are not all here. */
  base?: StoredPart;
  chips: Example[];
  digest: string;
}

export interface PlannedClass {
  id: number;
  name: string;
  change: ClassChange;
  examples: Example[];
  /** The part, where it is there already, or else how to learn it. A removed class has neither. */
  part?: StoredPart;
  recipe?: Recipe;
  /** For a removed class: why, in words that follow its name. */
  cause?: string;
}

export interface Plan extends Omit<UpdatePlan, 'classes'> {
  /** For a method that has one: the extractor, where it is there already, or else how to train it. */
  extractor?: StoredPart;
  extractorRecipe?: ExtractorRecipe;
  threshold: number;
  classes: PlannedClass[];
}

export type Learner = Pick<Model, 'method' | 'settings' | 'extractor'>;

/** Whether the parts of one can stand beside those of the other. */
export function learnsAlike(one: Learner, other: Learner): boolean {
  const [first, second] = [one, other].map(({ method, settings, extractor }) => [method, settings, extractor?.hash]);
  return isDeepStrictEqual(first, second);
}

export function recipeFor({ method, settings, extractor }: Learner, training: Example[], base?: StoredPart): Recipe {
  const inBase = new Set(base?.chipHashes);
  const chips = training.filter(({ hash }) => !inBase.has(hash));
  const from = [method, settings, extractor?.hash ?? null, base?.hash ?? null, chips.map(({ content }) => content)];
  return { base, chips, digest: digest(JSON.stringify(from)) };
}

const trainingOf = (examples: Example[]): Example[] => examples.filter(({ role }) => role === 'train');

function extractorRecipeFor({ method, settings }: Learner, examples: Example[]): ExtractorRecipe {
  const byClass = [...group(trainingOf(examples), ({ classId }) => classId).values()];
  const classes = sort(byClass, ([first]) => first.hash).map((chips) =>
    chips.slice(0, Math.ceil(MAX_EXTRACTOR_CHIPS / byClass.length)),
  );
  const from = [method, settings, classes.map((chips) => chips.map(({ content }) => content))];
  return { classes, digest: digest(JSON.stringify(from)) };
}

/** The live model's extractor is kept while method and settings are. A candidate's is, if it had the same chips. */
function planExtractor(
  learner: Learner,
  examples: Example[],
  live: Model | undefined,
  candidates: Model[],
): Pick<Plan, 'extractor' | 'extractorRecipe'> {
  if (!methodNamed(learner.method).hasExtractor) return {};
  if (live && learnsAlike(live, { ...learner, extractor: live.extractor })) return { extractor: live.extractor };
  const extractorRecipe = extractorRecipeFor(learner, examples);
  const ready = candidates.find(({ extractor }) => extractor?.recipe === extractorRecipe.digest);
  return ready ? { extractor: ready.extractor } : { extractorRecipe };
}

function warningsFor({ name, change, examples, recipe, cause }: PlannedClass): string[] {
  if (change === 'removed') return [`${name} ${cause}, and will be taken out of the model.`];
  if (!recipe || recipe.base) return [];
  const { chips } = recipe;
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
  const candidates = project.versions.candidates().map((version) => project.versions.model(version));
  const learner = { ...chosen, ...planExtractor(chosen, allExamples, live, candidates) };
  const canGrow = live !== undefined && learnsAlike(live, learner);

  const liveParts = new Map(live?.classes.map(({ id, part }) => [id, part]));
  const candidateClasses = candidates.flatMap(({ classes }) => classes);
  const learned = new Map([...candidateClasses, ...(live?.classes ?? [])].map(({ part }) => [part.recipe, part]));
  const examplesByClass = group(allExamples, ({ classId }) => classId);
  const bases = importedBases(project, live);
  const stranded: string[] = [];
  const unmergeable: string[] = [];

  const classes = states.flatMap(({ id, name, retired, mergedInto }): PlannedClass[] => {
    const examples = examplesByClass.get(id) ?? [];
    const training = trainingOf(examples);
    const livePart = liveParts.get(id);
    const removed = (cause: string): PlannedClass[] =>
      livePart ? [{ id, name, examples, change: 'removed', cause }] : [];
    if (retired) return removed(mergedInto ? `is merged into ${project.classes.state(mergedInto).name}` : 'is retired');
    const irreplaceable = irreplaceableParts(project, id, bases.get(id), examples);
    const liveBase = livePart && importedBase(project, livePart);
    const imported = irreplaceable.at(0) ?? bases.get(id)?.find(({ hash }) => hash === liveBase?.hash);
    const lacksOldChips = irreplaceable.length > 0;
    if (lacksOldChips && !canGrow) stranded.push(name);
    if (irreplaceable.length > 1) unmergeable.push(name);

    const planned = (change: ClassChange, how?: Pick<PlannedClass, 'part' | 'recipe'>): PlannedClass[] => [
      { id, name, examples, change, ...how },
    ];
    const settledOn = (part: StoredPart): PlannedClass[] =>
      planned(!livePart ? 'added' : part.hash === livePart.hash ? 'unchanged' : 'changed', { part });
    const hasAllItsChips = training.length === imported?.chipHashes.length;
    const mayStand = imported && canGrow && (lacksOldChips || hasAllItsChips);
    if (mayStand && recipeFor(learner, training, imported).chips.length === 0) return settledOn(imported);
    if (training.length === 0) return removed('has no training chips left');
    const recipe = recipeFor(learner, training, lacksOldChips ? imported : undefined);
    const ready = learned.get(recipe.digest);
    if (ready && ready.hash === livePart?.hash) return settledOn(livePart);
    return planned(livePart ? 'changed' : 'added', { recipe, part: ready });
  });

  const testOnly = states.filter(({ id }) => examplesByClass.has(id) && !classes.some((planned) => planned.id === id));
  const warnings = [
    ...classes.flatMap(warningsFor),
    ...testOnly.map(({ name }) => `${name} has only test chips, so it is not learned. They measure unknowns instead.`),
  ];
  if (learner.extractorRecipe && classes.length > 0) {
    warnings.push(
      'This update first trains a network on these classes, so it takes longer. Later updates keep that network.',
    );
  }
  // A threshold that the analyst chose means the same only on the same scale.
  const threshold = canGrow ? live.threshold : 0;
  return { ...learner, threshold, classes, warnings, obstacle: obstacleTo(classes, stranded, unmergeable) };
}

function obstacleTo(classes: PlannedClass[], stranded: string[], unmergeable: string[]): string | null {
  if (unmergeable.length > 0) {
    return `The live model holds ${unmergeable[0]} as two classes from a model file, and this project lacks their chips. Import them, or restore the merged class.`;
  }
  if (stranded.length > 0) {
    return `Another method or other settings must learn every class again, and this project lacks the chips of ${stranded.join(', ')}.`;
  }
  if (classes.every(({ change }) => change === 'removed'))
    return 'There are no training chips. Import or label some first.';
  if (classes.every(({ change }) => change === 'unchanged'))
    return 'Nothing has changed since the live model. Label more chips first.';
  return null;
}

export function describePlan({ classes, extractor, extractorRecipe, threshold, ...plan }: Plan): UpdatePlan {
  return {
    ...plan,
    classes: classes.map(({ id, name, change, examples }) => {
      const train = trainingOf(examples).length;
      return { id, name, change, train, test: examples.length - train };
    }),
  };
}
