// From the previous model and the changed classes to the next model. The app and `experiment` both learn by this.
import { randomUUID } from 'node:crypto';
import type { Settings } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import type { Chip } from '../imagery/chip.ts';
import type { ClassModel, Learning, LoadedModel, Stored, TrainingChip } from './recogniser.ts';
import type { Records } from './records.ts';

/** Shared data is trained on at most this many chips, so that its memory is bounded. Classes learn from them all. */
const MAX_SHARED_CHIPS = 4096;

/** What becomes of one class, or of one set of negative examples. `Source` names a chip to the host. */
export interface Step<Source, Record = Stored> {
  /** For progress and for errors. */
  name: string;
  /** Its model, where that is learned already. */
  ready?: Record;
  /** Otherwise what it grows from, if anything. Two are combined first, or failing that the first stands. */
  earlier?: Record[];
  /** Of the second one's chips, the share that taught the first too. */
  commonShare?: number;
  /** What this update teaches it. An unchanged class has none. */
  chips?: Source[];
}

/** Whatever is left out of an update is left out of the next model. */
export interface Update<Source, Record = Stored> extends Pick<Records<Step<Source, Record>>, 'classes' | 'background'> {
  revision: number;
  settings: Settings;
  seed: number;
  /** The previous model's. A method that needs one trains it if there is none. */
  shared?: Record;
}

export interface Host<Source> {
  /** Called for one class at a time, so that memory does not grow with the update. */
  read(chips: Source[]): TrainingChip[] | Promise<TrainingChip[]>;
  /** Runs the method's `learnShared`, which is long enough to need checkpoints. */
  trainShared(classes: Chip[][]): Promise<unknown>;
  report?(stage: string, fraction?: number): void;
}

export interface NextModel {
  model: LoadedModel;
  /** For each class. */
  provisional: boolean[];
  /** Fitting alone, without reading chips or training shared data. */
  seconds: number;
}

export async function nextModel<Source>(
  learning: Learning,
  update: Update<Source>,
  host: Host<Source>,
): Promise<NextModel> {
  const { revision, settings, seed } = update;
  const stored = <Data>(data: Data): Stored<Data> => ({ id: randomUUID(), revision, data });
  let seconds = 0;
  const timed = <Result>(work: () => Result): Result => {
    const start = performance.now();
    const result = work();
    seconds += (performance.now() - start) / 1000;
    return result;
  };
  const chipsOfClasses = async (most = Infinity): Promise<(Chip[] | undefined)[]> =>
    Array.fromAsync(update.classes, ({ learned: { chips } }) => chips && host.read(chips.slice(0, most)));

  let { shared } = update;
  if (learning.learnShared && !shared) {
    const classes = await chipsOfClasses(Math.ceil(MAX_SHARED_CHIPS / update.classes.length));
    shared = stored(await host.trainShared(classes.filter((chips) => chips !== undefined)));
  }

  const steps = [...update.classes.flatMap(({ learned, negatives }) => [learned, negatives]), update.background];
  const pending = steps.filter((step) => step && !step.ready);
  const take = async (step: Step<Source>): Promise<Stored<ClassModel>> => {
    if (step.ready) return step.ready as Stored<ClassModel>;
    const onProgress = (fraction: number): void =>
      host.report?.(`Learning ${step.name}`, (pending.indexOf(step) + fraction) / pending.length);
    onProgress(0);
    const [first, second] = (step.earlier ?? []) as (Stored<ClassModel> | undefined)[];
    const combined =
      first && second && timed(() => learning.combine?.(first, second, settings, seed, step.commonShare ?? 0));
    const earlier = combined ? stored(combined) : first;
    if (earlier && !step.chips?.length) return earlier;
    const chips = await host.read(step.chips ?? []);
    const input = { chips, earlier: earlier?.data, earlierRevision: earlier?.revision, shared: shared?.data };
    const isNegative = update.classes.every(({ learned }) => learned !== step);
    try {
      return stored(timed(() => learning.learn({ ...input, isNegative, settings, seed, onProgress })));
    } catch (error) {
      throw error instanceof UserError ? new UserError(`${step.name} cannot be learned. ${error.message}`) : error;
    }
  };

  const model: LoadedModel = { revision, settings, shared, classes: [] };
  for (const { learned, negatives } of update.classes) {
    model.classes.push({ learned: await take(learned), negatives: negatives && (await take(negatives)) });
  }
  model.background = update.background && (await take(update.background));

  const replayed = learning.jointReadsChips?.(settings) ? await chipsOfClasses() : undefined;
  if (replayed) host.report?.('Training the classifier');
  const joint = timed(() => learning.learnJoint?.(model, replayed ?? [], seed));
  if (joint !== undefined) model.joint = stored(joint);
  const provisional = model.classes.map(({ learned }) => learning.isProvisional?.(learned) ?? false);
  return { model, provisional, seconds };
}
