// A project keeps each chip's centres and their map, since they cost more to fit than to read.
import type { Chip } from '../../imagery/chip.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { EXTRACTOR_VERSION } from '../../scattering/version.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import type { Learner, TrainingInput } from '../models/training-input.ts';
import type { Example } from '../../store/labels.ts';

/** The fits that one transaction saves. */
const SAVE_BATCH = 64;

/** Fits those of the chips that the project's cache lacks. If it is cancelled, what was fitted until then is kept. */
export async function fillCache(workers: WorkerPool, project: Project, ids: number[], job: Job): Promise<void> {
  const batches = batchesOf(project.scatterers.unfitted(ids, EXTRACTOR_VERSION), SAVE_BATCH);
  for (const [index, batch] of batches.entries()) {
    job.report('Fitting scatterers', index / batches.length);
    const chips = batch.map((id) => project.chips.read(id));
    const fits = await Array.fromAsync(workers.map('fitChip', chips, job.signal));
    project.transaction(() =>
      batch.forEach((id, i) => project.scatterers.save(id, EXTRACTOR_VERSION, chips[i].geometry, fits[i])),
    );
  }
}

/** Fits, on all cores, the maps that an update will read. Without this it fits them itself, on one, and keeps none. */
export async function fitMapsFor(
  workers: WorkerPool,
  project: Project,
  plan: Learner & { obstacle: string | null; classes: { input?: TrainingInput; examples: Example[] }[] },
  job: Job,
): Promise<void> {
  if (plan.obstacle || !methodNamed(plan.method).usesScattering?.(plan.settings)) return;
  const ids = plan.classes
    .flatMap(({ input, examples }) => [...(input?.chips ?? []), ...examples.filter(({ role }) => role === 'test')])
    .map(({ id }) => id);
  await fillCache(workers, project, ids, job);
}

/** Stored chips, each with its scattering map where the method uses one and the project has it. */
export function readChipsFor({ method, settings }: Learner, project: Project, ids: number[]): Chip[] {
  if (!methodNamed(method).usesScattering?.(settings)) return ids.map((id) => project.chips.read(id));
  const unfitted = new Set(project.scatterers.unfitted(ids, EXTRACTOR_VERSION));
  return ids.map((id) => ({
    ...project.chips.read(id),
    scatteringMap: unfitted.has(id) ? undefined : project.scatterers.map(id),
  }));
}
