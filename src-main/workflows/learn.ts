import type { Compute } from '../jobs/compute.ts';
import type { Job } from '../jobs/job.ts';
import { partFrom, type StoredPart } from '../recognition/model.ts';
import type { Project } from '../store/project.ts';
import type { Learner, Recipe } from './update-plan.ts';

/** Learns one class. It reads the recipe's chips and no others. */
export async function learnPart(
  compute: Compute,
  project: Project,
  { method, settings }: Learner,
  { base, chips, digest }: Recipe,
  job: Job,
): Promise<{ part: StoredPart; seconds: number }> {
  const lesson = { method, settings, earlier: base?.data(), chips: chips.map(({ id }) => project.chips.read(id)) };
  const { data, seconds } = await compute.run('learnClass', lesson, job);
  const chipHashes = [...(base?.chipHashes ?? []), ...chips.map(({ hash }) => hash)].sort();
  return { part: partFrom(data, { chipHashes, recipe: digest, base: base?.hash ?? null }), seconds };
}
