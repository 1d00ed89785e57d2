// One model of the live one and a colleague's, which learn alike. Where both have grown a class, it keeps what both learned.
import { sort } from 'd3-array';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import { methodNamed } from '../../recognition/methods.ts';
import type { Learned } from '../../recognition/model.ts';
import { recordsOf } from '../../recognition/records.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { importedBase } from './imported-classes.ts';
import { learnDraft, type Draft } from './learn.ts';
import { negativeExamples } from './negatives.ts';
import { trainingInputFor, type TrainingExample } from './training-input.ts';

export interface Joined {
  model: ProjectModel;
  seconds: number;
}

const covers = (one: Learned, other: Learned): boolean => new Set(other.chipHashes).isSubsetOf(new Set(one.chipHashes));

export async function joinModels(
  compute: Compute,
  project: Project,
  live: ProjectModel,
  arriving: ProjectModel,
  job: Job,
): Promise<Joined> {
  const { method, settings, shared } = live;
  const learner = { method, settings, shared };
  let seconds = 0;

  /** A class model that came here in a file has no chips to learn from again, so only the method can add it. */
  async function combined(name: string, theirs: Learned, own: Learned): Promise<Learned> {
    const classes = [{ id: 0, name, combining: [theirs, own] }];
    const result = await learnDraft(compute, project, { ...learner, threshold: 0, classes }, job);
    seconds += result.seconds;
    return result.model.classes[0].learned;
  }

  async function joined(
    name: string,
    chips: TrainingExample[],
    own?: Learned,
    theirs?: Learned,
  ): Promise<Draft | undefined> {
    if (!own || !theirs) return (own ?? theirs) && { learned: own ?? theirs };
    if (covers(theirs, own)) return { learned: theirs };
    if (covers(own, theirs)) return { learned: own };
    const ownHashes = new Set(own.chipHashes);
    const atHand = chips.filter(({ hash }) => ownHashes.has(hash));
    const available = new Set([...theirs.chipHashes, ...atHand.map(({ hash }) => hash)]);
    const ownBase = importedBase(own);
    const needsBase = ownBase?.chipHashes.some((hash) => !available.has(hash)) && methodNamed(method).combines;
    const base = needsBase ? await combined(name, theirs, ownBase!) : theirs;
    const input = trainingInputFor(learner, atHand, base);
    return input.chips.length > 0 ? { input } : { learned: base };
  }

  const negativesByClass = negativeExamples(project, method);
  const ids = sort(new Set([...live.classes, ...arriving.classes].map(({ id }) => id)));
  const classes = await Array.fromAsync(ids, async (id) => {
    const [own, theirs] = [live, arriving].map((model) => model.classes.find((one) => one.id === id));
    const { name } = (own ?? theirs)!;
    const training = own && theirs ? project.labels.examples(id).filter(({ role }) => role === 'train') : [];
    const negatives = await joined(name, negativesByClass.get(id) ?? [], own?.negatives, theirs?.negatives);
    return { id, name, negatives, ...(await joined(name, training, own?.learned, theirs?.learned)) };
  });
  const background = await joined(
    'what is not a target',
    negativesByClass.get(null) ?? [],
    live.background,
    arriving.background,
  );

  const isAllTheirs = [...classes.flatMap((one) => [one, one.negatives]), background].every(
    (draft) => !draft || (draft.learned && recordsOf(arriving).includes(draft.learned)),
  );
  if (isAllTheirs) return { model: arriving, seconds };
  // A threshold means the same only on the same scale.
  const threshold = live.revision === methodNamed(method).revision ? live.threshold : 0;
  const result = await learnDraft(compute, project, { ...learner, threshold, classes, background }, job);
  return { model: result.model, seconds: seconds + result.seconds };
}

/** What became of the classes that both models have, in sentences for the history. */
export function describeJoin(live: ProjectModel, arriving: ProjectModel, joined: ProjectModel): string[] {
  const fates = live.classes.map(({ id, name, learned: own }) => {
    const [theirs, result] = [arriving, joined].map(({ classes }) => classes.find((one) => one.id === id)?.learned);
    if (result?.hash === own.hash) return { name, fate: theirs?.hash === own.hash ? 'same' : 'kept' };
    return {
      name,
      fate: result === theirs || !covers(result!, importedBase(own) ?? result!) ? 'replaced' : 'combined',
    };
  });
  const namesOf = (wanted: string): string[] => fates.filter(({ fate }) => fate === wanted).map(({ name }) => name);
  const [kept, combined, replaced] = ['kept', 'combined', 'replaced'].map(namesOf);
  return [
    kept.length > 0 && `It joins ${counted(kept.length, 'class', 'classes')} of the live model`,
    combined.length > 0 && `It combines what both models learned of ${combined.join(', ')}`,
    replaced.length > 0 && `It replaces what was learned here of ${replaced.join(', ')}`,
  ].filter((sentence) => sentence !== false);
}
