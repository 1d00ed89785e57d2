import { pMapIterable } from 'p-map';
import type { Answer } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { Compute } from '../../jobs/compute.ts';
import { UNWATCHED, type Job } from '../../jobs/job.ts';
import type { ClassFit, Places, Verdict } from '../../jobs/recognition-tasks.ts';
import { answerOf } from '../../recognition/answer.ts';
import { nonsenseIn } from '../../recognition/model-file.ts';
import type { Model } from '../../recognition/model.ts';
import type { ChipPrediction } from '../../store/predictions.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { batchesOf } from '../batches.ts';
import { readChipsFor } from '../scattering/cache.ts';

/** Enough chips for large matrix products, and few enough that a click does not wait long behind them. */
export const SCORING_BATCH = 128;

/** A model is sent again after a restart, but not for ever: its chips may be what kills the process. */
const MAX_LOADS = 4;

const headsOf = ({ classes }: Model): Uint8Array[] => classes.flatMap(({ head }) => (head ? [head] : []));

/** A model at work in the compute process. It is cheap to make: the process keeps recent models loaded. */
export class Classifier {
  readonly model: Model;
  readonly #compute: Compute;
  readonly #key: string;
  #loading?: Promise<void>;

  constructor(compute: Compute, model: Model) {
    this.model = model;
    this.#compute = compute;
    this.#key = digest(
      JSON.stringify([model.method, model.settings, model.extractor?.hash, model.classes.map(({ part }) => part.hash)]),
      ...headsOf(model),
    );
  }

  async verdicts(chips: Chip[], job: Job = UNWATCHED): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const batch of batchesOf(chips, SCORING_BATCH)) {
      verdicts.push(
        ...(await this.#whenLoaded(() => this.#compute.run('predict', { key: this.#key, chips: batch }, job), job)),
      );
    }
    const { file } = this.model;
    if (file && !verdicts.every(({ known, confidence }) => Number.isFinite(known + confidence))) throw nonsenseIn(file);
    return verdicts.map((verdict) => ({ ...verdict, known: verdict.known - this.model.threshold }));
  }

  async answers(chips: Chip[], job?: Job): Promise<Answer[]> {
    return (await this.verdicts(chips, job)).map((verdict) => answerOf(this.model.classes[verdict.best].name, verdict));
  }

  /** How the `count` best classes account for a chip. */
  explain(chip: Chip, count: number): Promise<ClassFit[]> {
    return this.#whenLoaded(() => this.#compute.run('explain', { key: this.#key, chip, count }), UNWATCHED);
  }

  /** For a method whose scorer can. */
  locate(chips: Chip[], job: Job): Promise<Places> {
    return this.#whenLoaded(() => this.#compute.run('locate', { key: this.#key, chips }, job), job);
  }

  /** The process may have dropped the model or been restarted, and then answers with nothing. */
  async #whenLoaded<Result>(ask: () => Promise<Result | undefined>, job: Job): Promise<Result> {
    try {
      for (let attempt = 0; attempt < MAX_LOADS; attempt++) {
        const result = await ask();
        if (result !== undefined) return result;
        await (this.#loading ??= this.#load(job).finally(() => (this.#loading = undefined)));
      }
    } catch (error) {
      // Only scoring shows whether the arrays in a model file fit one another.
      const { file } = this.model;
      throw file && !(error instanceof UserError) && !job.signal.aborted ? nonsenseIn(file) : error;
    }
    throw new UserError('The compute process keeps stopping while it scores these chips. Nothing was changed.');
  }

  #load(job: Job): Promise<void> {
    const { method, settings, extractor, classes } = this.model;
    return this.#compute.run(
      'loadModel',
      {
        key: this.#key,
        method,
        settings,
        extractor: extractor?.data(),
        parts: classes.map(({ part }) => part.data()),
        heads: headsOf(this.model),
      },
      job,
    );
  }
}

export function liveModel(project: Project): ProjectModel | undefined {
  const live = project.versions.live();
  return live && project.versions.model(live);
}

/** Scores stored chips batch by batch, reading the next while the last is being scored. */
export function scoreChips(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  ids: number[],
  job: Job,
): AsyncIterable<ChipPrediction[]> {
  const classifier = new Classifier(compute, model);
  const score = async (batch: number[]): Promise<ChipPrediction[]> => {
    const verdicts = await classifier.verdicts(readChipsFor(model, project, batch), job);
    return verdicts.map(({ best, ...verdict }, i) => ({
      ...verdict,
      chipId: batch[i],
      bestId: model.classes[best].id,
    }));
  };
  return pMapIterable(batchesOf(ids, SCORING_BATCH), score, { concurrency: 2 });
}

/** Has the live model answer for every chip that it has not seen. */
export async function scoreUnseenChips(compute: Compute, project: Project, job: Job): Promise<void> {
  const live = project.versions.live();
  if (!live) return;
  const ids = project.predictions.unscoredChips(live.version);
  let done = 0;
  for await (const predictions of scoreChips(compute, project, project.versions.model(live), ids, job)) {
    project.transaction(() => project.predictions.save(live.version, predictions));
    job.report('Scoring', (done += predictions.length) / ids.length);
  }
}
