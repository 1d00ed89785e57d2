// The main process's side of the life cycle: it names chips and records, and supplies them as they are asked for.
import { sort, union } from 'd3-array';
import { digest } from '../../digest.ts';
import type { Chip } from '../../imagery/chip.ts';
import { discardCheckpoint } from '../../jobs/checkpoints.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { Reference } from '../../jobs/supply.ts';
import type { Step } from '../../recognition/life-cycle.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { learnedFrom, type Learned } from '../../recognition/model.ts';
import type { TrainingChip } from '../../recognition/recogniser.ts';
import { mapRecords, recordsOf } from '../../recognition/records.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { readChipsFor } from '../scattering/cache.ts';
import { referenceTo, supplierOf } from './classifier.ts';
import { sharedCacheKey, trainingInputFor, type Learner, type TrainingInput } from './training-input.ts';

/** Chips are read for this long at a time, and sending them takes about as long again. */
const READING_MS = 8;

/** A class, or a set of negative examples: what is learned of it already, or else what to learn it from. */
export interface Draft {
  learned?: Learned;
  input?: TrainingInput;
  /** In place of either: two class models from model files, to be made one. */
  combining?: Learned[];
}

export interface ModelDraft extends Learner {
  threshold: number;
  classes: (Draft & { id: number; name: string; negatives?: Draft })[];
  background?: Draft;
}

/** A model as the draft of the next, in which these classes, by id, are to be learned again. */
function draftOf(model: ProjectModel, inputs: Map<number, TrainingInput>): ModelDraft {
  const classes = model.classes.map(({ id, name, learned, negatives }) => ({
    id,
    name,
    ...(inputs.has(id) ? { input: inputs.get(id) } : { learned }),
    negatives: negatives && { learned: negatives },
  }));
  return { ...model, classes, background: model.background && { learned: model.background } };
}

const basesOf = ({ learned, input, combining = [] }: Draft): Learned[] =>
  !learned && input?.base ? [input.base] : combining;

function stepOf(name: string, draft: Draft): Step<number, Reference> {
  const { learned, input, combining } = draft;
  const [first, second] = combining?.map(({ chipHashes }) => new Set(chipHashes)) ?? [];
  const commonShare = combining && first.intersection(second).size / second.size;
  const earlier = basesOf(draft).map(referenceTo);
  return {
    name,
    ready: learned && referenceTo(learned),
    earlier,
    commonShare,
    chips: input?.chips.map(({ id }) => id),
  };
}

function readSome(project: Project, learner: Learner, ids: number[]): Chip[] {
  const [chips, end] = [[] as Chip[], performance.now() + READING_MS];
  do chips.push(...readChipsFor(learner, project, [ids[chips.length]]));
  while (chips.length < ids.length && performance.now() < end);
  return chips;
}

export interface LearnedModel {
  model: ProjectModel;
  /** Fitting alone. */
  seconds: number;
  /** To be called once the model is saved. Until then a failure can still use the checkpoint of its training. */
  cleanUp: () => void;
}

/** Runs the method's life cycle. It reads the chips of the draft's inputs, and no others. */
export async function learnDraft(
  compute: Compute,
  project: Project,
  draft: ModelDraft,
  job: Job,
): Promise<LearnedModel> {
  const { method, settings, threshold } = draft;
  const { revision } = methodNamed(method);
  const drafts = recordsOf<Draft>({
    classes: draft.classes.map((one) => ({ learned: one, negatives: one.negatives })),
    background: draft.background,
  });
  const old = [draft.shared, ...drafts.flatMap((one) => [one.learned, ...basesOf(one)])].filter((one) => !!one);
  const firstChips = draft.shared ? [] : draft.classes.flatMap(({ input }) => (input ? [input.chips] : []));
  const sharedKey = methodNamed(method).sharedSettings && !draft.shared && sharedCacheKey(draft, firstChips);
  const checkpointKey = digest(JSON.stringify([sharedKey, firstChips.map(([first]) => first?.hash)]));
  const order = {
    method,
    revision,
    settings,
    checkpointKey,
    shared: draft.shared && referenceTo(draft.shared),
    classes: draft.classes.map((one) => ({
      learned: stepOf(one.name, one),
      negatives: one.negatives && stepOf(`what is not ${one.name}`, one.negatives),
    })),
    background: draft.background && stepOf('what is not a target', draft.background),
  };
  const groups = new Map(drafts.flatMap(({ input }) => input?.chips ?? []).map(({ id, group }) => [id, group]));
  const chips = (ids: number[]): TrainingChip[] =>
    readSome(project, draft, ids).map((chip, index) => ({ ...chip, group: groups.get(ids[index]) }));
  const { records, provisional, seconds } = await compute.run('learn', order, job, { ...supplierOf(old), chips });

  const oldByHash = new Map(old.map((one) => [one.hash, one]));
  const results = mapRecords(records, (record) => (typeof record === 'string' ? oldByHash.get(record)! : record));
  const stored = (result: Learned | Uint8Array, origin?: Partial<Learned>): Learned =>
    'hash' in result ? result : learnedFrom(result, { revision, chipHashes: [], cacheKey: null, ...origin });
  const hashesOf = (chips: { hash: string }[]): string[] => chips.map(({ hash }) => hash);

  // The hash of shared data leaves out its cache key, so that it is known again when it comes back in a model file.
  let shared = results.shared && stored(results.shared, { chipHashes: hashesOf(firstChips.flat()).sort() });
  if (shared && sharedKey) shared = { ...shared, cacheKey: sharedKey };
  const learnedBy = ({ input, combining = [] }: Draft, result: Learned | Uint8Array): Learned => {
    if (!input) return stored(result, { chipHashes: sort(union(...combining.map(({ chipHashes }) => chipHashes))) });
    const { base, chips, cacheKey } = trainingInputFor({ method, settings, shared }, input.chips, input.base);
    return stored(result, { chipHashes: [...(base?.chipHashes ?? []), ...hashesOf(chips)].sort(), cacheKey, base });
  };
  const classes = draft.classes.map((one, index) => {
    const { learned, negatives } = results.classes[index];
    return {
      id: one.id,
      name: one.name,
      provisional: provisional[index],
      learned: learnedBy(one, learned),
      negatives: negatives && learnedBy(one.negatives!, negatives),
    };
  });
  const background = results.background && learnedBy(draft.background!, results.background);
  const joint = results.joint && stored(results.joint);
  return {
    model: { method, revision, settings, threshold, shared, classes, background, joint },
    seconds,
    cleanUp: () => void (sharedKey && discardCheckpoint(checkpointKey)),
  };
}

/** The model after one more update, in which these classes, by id, are learned again. With none, only the last step runs. */
export function learnModel(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  inputs: Map<number, TrainingInput>,
  job: Job,
): Promise<LearnedModel> {
  return learnDraft(compute, project, draftOf(model, inputs), job);
}
