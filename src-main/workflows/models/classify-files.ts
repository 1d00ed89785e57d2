import { pMapIterable } from 'p-map';
import type { Answer, ReadOptions, Rejection } from '../../../src-preload/shared/terms.ts';
import { listFiles } from '../../imagery/datasets/walk.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import type { Model } from '../../recognition/model.ts';
import { batchesOf } from '../batches.ts';
import { estimatedBatches } from '../estimates.ts';
import type { Adviser } from './advice.ts';
import { Classifier, SCORING_BATCH } from './classifier.ts';

export type FileAnswer = ({ path: string } & Answer) | Rejection;

/** No click waits behind these, and larger batches leave fewer small products for the doubtful chips. */
const BATCH_FILES = 2 * SCORING_BATCH;

/** Few enough to be read while the model loads. */
const FIRST_FILES = 64;

/** Answers for every chip file under the paths, in order, a batch at a time. */
export async function* classifyFiles(
  { compute, workers }: Engines,
  model: Model,
  { paths, options, adviser }: { paths: string[]; options?: ReadOptions; adviser?: Adviser },
  job: Job,
): AsyncGenerator<FileAnswer[]> {
  const classifier = new Classifier(compute, model, BATCH_FILES);
  classifier.warmUp();
  const { files, rejected } = await listFiles(paths);
  yield rejected;

  const items = files.map((path) => ({ path }));
  const inBatches = [...batchesOf(items.splice(0, FIRST_FILES), FIRST_FILES), ...batchesOf(items, BATCH_FILES)];
  const batches = workers.map('readChipFiles', estimatedBatches(workers, inBatches, options), job.signal);
  const answered = pMapIterable(
    batches,
    async (read): Promise<FileAnswer[]> => {
      const chips = read.flatMap((file) => ('chip' in file ? [file.chip] : []));
      const answers = await classifier.answers(chips, job);
      await compute.sent();
      adviser?.see(chips, answers);
      let next = 0;
      return read.map((file) => ('chip' in file ? { path: file.path, ...answers[next++] } : file));
    },
    { concurrency: 2 },
  );
  let done = 0;
  for await (const answers of answered) {
    job.report('Classifying', (done += answers.length) / files.length);
    yield answers;
  }
}
