import { pMapIterable } from 'p-map';
import type { Answer } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import type { ComputeInput, ComputeResult } from '../../jobs/compute-tasks.ts';
import type { Compute } from '../../jobs/compute.ts';
import { UNWATCHED, type Job } from '../../jobs/job.ts';
import type { ClassReconstruction, ModelOutline, Score, ScoringOrder } from '../../jobs/scoring-tasks.ts';
import type { Reference, Supplier } from '../../jobs/supply.ts';
import type { LearnedFrame } from '../../preprocess/advice.ts';
import type { Frame } from '../../preprocess/frame.ts';
import { answerOf } from '../../recognition/answer.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { nonsenseIn } from '../../recognition/model-file.ts';
import type { Learned, Model } from '../../recognition/model.ts';
import type { Embedding } from '../../recognition/recogniser.ts';
import { mapRecords, recordsOf } from '../../recognition/records.ts';
import type { ChipPrediction } from '../../store/predictions.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { batchesOf } from '../batches.ts';
import { readChipsFor } from '../scattering/cache.ts';
import { nextTurn } from '../turns.ts';

/** Enough chips for large matrix products, and few enough that a click does not wait long behind them. */
export const SCORING_BATCH = 128;

export const referenceTo = ({ hash, revision }: Learned): Reference => ({ id: hash, revision });

export function supplierOf(records: Learned[]): Supplier {
  const byHash = new Map(records.map((record) => [record.hash, record]));
  return { data: (hash) => byHash.get(hash)!.data() };
}

/** By the hash of each class's data, which is too large to fetch for every click. */
const frames = new Map<string, Frame[]>();

/** A model at work in the compute process. It is cheap to make: the process keeps recent models loaded. */
export class Classifier {
  readonly model: Model;
  readonly #compute: Compute;
  readonly #outline: ModelOutline;
  readonly #batchSize: number;

  constructor(compute: Compute, model: Model, batchSize = SCORING_BATCH) {
    const { method, revision, settings } = model;
    if (revision > methodNamed(method).revision) {
      throw new UserError(
        `This model was made by a later revision of ${method} than this Trihedral has. Update Trihedral.`,
      );
    }
    this.model = model;
    this.#compute = compute;
    this.#batchSize = batchSize;
    this.#outline = { method, revision, settings, ...mapRecords(model, referenceTo) };
  }

  /** Loads the model while the caller reads chips. A failure is left for those to report. */
  warmUp(): void {
    this.#run('predict', { model: this.#outline, chips: [] }, UNWATCHED).catch(() => undefined);
  }

  async scores(chips: Chip[], job: Job = UNWATCHED, evidence?: ScoringOrder['evidence']): Promise<Score[]> {
    const scores: Score[] = [];
    for (const batch of batchesOf(chips, this.#batchSize)) {
      const earlier = evidence?.slice(scores.length, scores.length + batch.length);
      scores.push(...(await this.#run('predict', { model: this.#outline, chips: batch, evidence: earlier }, job)));
    }
    const { file } = this.model;
    if (file && !scores.every(({ known, confidence }) => Number.isFinite(known + confidence))) throw nonsenseIn(file);
    return scores.map((score) => {
      const known = score.known - this.model.threshold;
      return { ...score, known, possibly: score.possibly && known < 0 };
    });
  }

  async answers(chips: Chip[], job?: Job): Promise<Answer[]> {
    return (await this.scores(chips, job)).map((score) => answerOf(this.model.classes[score.best].name, score));
  }

  /** How the `count` best classes account for a chip. */
  explain(chip: Chip, count: number): Promise<ClassReconstruction[]> {
    return this.#run('explain', { model: this.#outline, chip, count }, UNWATCHED);
  }

  /** For a method whose scorer can. */
  embed(chips: Chip[], job: Job): Promise<Embedding> {
    return this.#run('embed', { model: this.#outline, chips }, job);
  }

  /** The geometry in which each class was learned. */
  async frames(): Promise<LearnedFrame[]> {
    const { classes } = this.model;
    if (!classes.every(({ learned }) => frames.has(learned.hash))) {
      const found = await this.#run('frames', { model: this.#outline }, UNWATCHED);
      classes.forEach(({ learned }, index) => frames.set(learned.hash, found[index]));
    }
    return classes.map(({ name, learned }) => ({ name, frames: frames.get(learned.hash)! }));
  }

  async #run<Name extends 'predict' | 'explain' | 'embed' | 'frames'>(
    name: Name,
    input: ComputeInput<Name>,
    job: Job,
  ): Promise<ComputeResult<Name>> {
    try {
      return await this.#compute.run(name, input, job, supplierOf(recordsOf(this.model)));
    } catch (error) {
      // Only scoring shows whether the arrays in a model file fit one another.
      const { file } = this.model;
      throw file && !(error instanceof UserError) && !job.signal.aborted ? nonsenseIn(file, error) : error;
    }
  }
}

/** A score, with the project's ids in place of the model's places. */
export function predictionOf(model: ProjectModel, chipId: number, { best, second, ...score }: Score): ChipPrediction {
  const secondId = second === undefined ? undefined : model.classes[second].id;
  return { ...score, chipId, bestId: model.classes[best].id, secondId };
}

export function liveModel(project: Project): ProjectModel | undefined {
  const live = project.versions.live();
  return live && project.versions.model(live);
}

/**
 * Scores stored chips batch by batch, reading the next while the last is being scored. It uses the project's evidence of
 * them, and with `notesEvidence` adds to that.
 */
export function scoreChips(
  compute: Compute,
  project: Project,
  model: ProjectModel,
  ids: number[],
  job: Job,
  { notesEvidence = true } = {},
): AsyncIterable<ChipPrediction[]> {
  const classifier = new Classifier(compute, model);
  const score = async (batch: number[]): Promise<ChipPrediction[]> => {
    await compute.sent();
    const hashOf = new Map(project.targets.read(batch, ['hash']).map(({ id, hash }) => [id, hash ?? '']));
    const hashes = batch.map((id) => hashOf.get(id) ?? '');
    const earlier = hashes.map((hash) => project.evidence.of(hash));
    const scores = await classifier.scores(readChipsFor(model, project, batch), job, earlier);
    return scores.map(({ evidence, ...score }, i) => {
      if (evidence && notesEvidence) project.evidence.note(hashes[i], evidence);
      return predictionOf(model, batch[i], score);
    });
  };
  return pMapIterable(batchesOf(ids, SCORING_BATCH), score, { concurrency: 2 });
}

/** Has the live model answer for every chip that it has not seen. */
export async function scoreUnseenChips(compute: Compute, project: Project, job: Job): Promise<void> {
  const live = project.versions.live();
  if (!live) return;
  const [ids, asOf] = [project.predictions.unscoredChips(live.version), project.targets.clock()];
  let done = 0;
  const model = project.versions.model(live);
  for await (const predictions of scoreChips(compute, project, model, ids, job, { notesEvidence: false })) {
    await nextTurn();
    project.transaction(() => project.predictions.save(live.version, predictions, asOf));
    job.report('Scoring', (done += predictions.length) / ids.length);
  }
}
