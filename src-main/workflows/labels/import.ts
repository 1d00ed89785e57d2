import { flatRollup, sum } from 'd3-array';
import type { ImportPreview, ImportRequest, ImportResult } from '../../../src-preload/contract/imports.ts';
import { ClassName, type Rejection } from '../../../src-preload/shared/terms.ts';
import type { ImportPlan } from '../../imagery/datasets/plan.ts';
import type { ReadChip, ReadItem } from '../../imagery/read-batch.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { assignRoles, storeChip, withClass, withRole } from './label.ts';

/** What the paths hold, with the request's overrides applied and every class name checked. */
async function planFor(workers: WorkerPool, { paths, role, label }: ImportRequest): Promise<ImportPlan> {
  const { items, rejected } = await workers.run('planImport', paths);
  const nameFor = (found?: string): string | undefined => {
    const name = label === undefined ? found : label;
    return name === undefined || name === null ? undefined : ClassName.parse(name);
  };
  return {
    rejected,
    items: items.flatMap((item) => {
      try {
        const objects = item.objects?.map((object) => ({ ...object, label: nameFor(object.label) ?? '' }));
        return [{ ...item, objects, role: role ?? item.role, label: nameFor(item.label) }];
      } catch {
        rejected.push({ path: item.path, reason: 'a class name is blank or has more than 200 characters' });
        return [];
      }
    }),
  };
}

export async function previewImport(workers: WorkerPool, request: ImportRequest): Promise<ImportPreview> {
  const { items, rejected } = await planFor(workers, request);
  const entries = items.flatMap(({ path, role = null, label, objects }) =>
    (objects?.length ? objects : [{ label }]).map((one) => ({
      path,
      role,
      label: one.label || null,
      isBox: 'box' in one,
    })),
  );
  const groups = flatRollup(
    entries,
    (same) => ({ files: new Set(same.map(({ path }) => path)).size, boxes: same.filter(({ isBox }) => isBox).length }),
    ({ label }) => label,
    ({ role }) => role,
  );
  return { rejected, groups: groups.map(([label, role, counts]) => ({ label, role, ...counts })) };
}

/** Saves what was read, and keeps count. */
class Intake {
  readonly result: ImportResult;
  readonly classIds = new Set<number | null>();
  readonly #project: Project;
  readonly #request: ImportRequest;

  constructor(project: Project, request: ImportRequest, rejected: Rejection[]) {
    this.#project = project;
    this.#request = request;
    this.result = {
      imported: 0,
      duplicates: 0,
      rejected,
      scenes: 0,
      conflicts: [],
      importId: project.chips.nextImportId(),
    };
  }

  take(item: ReadItem | Rejection): void {
    if ('reason' in item) {
      if (this.result.rejected.at(-1)?.path !== item.path) this.result.rejected.push(item);
      return;
    }
    const scene =
      item.scene && this.#project.scenes.add({ ...item.scene, path: item.path, options: this.#request.options ?? {} });
    if (scene?.isNew) this.result.scenes++;
    if (scene && item.chips.length === 0) this.result[scene.isNew ? 'imported' : 'duplicates']++;
    for (const chip of item.chips) this.#takeChip(item, chip, scene?.id);
  }

  #takeChip({ path, role, sceneKey }: ReadItem, { label, ...read }: ReadChip, sceneId?: number): void {
    const { chips, classes, labels } = this.#project;
    const id = storeChip(this.#project, { ...read, source: path, sceneId, sceneKey, importId: this.result.importId });
    const [state] = labels.states([id]);
    this.result[state.removed ? 'imported' : 'duplicates']++;

    // A duplicate gains a label or a role that it lacked, but never loses one.
    const claimedId = label ? classes.forLabel(label) : null;
    const classId = state.classId ?? (state.mark ? null : claimedId);
    const labelled = withClass(state, classId);
    labels.set(role && (state.removed || state.roleOrigin === 'free') ? withRole(labelled, role) : labelled);
    this.classIds.add(classId);
    if (claimedId !== null && claimedId !== classId) {
      labels.claim(id, claimedId, path);
      const first = chips.record(id);
      this.result.conflicts.push({
        path,
        reason: `it is labelled ${label}, but the same pixels (${first.source}) stay ${state.mark ? 'set aside' : `labelled ${first.label}`}`,
      });
    }
  }
}

/** Imports chips, scenes and annotated scenes. If it is cancelled, what was imported until then is kept. */
export async function runImport(
  workers: WorkerPool,
  project: Project,
  request: ImportRequest,
  job: Job,
): Promise<ImportResult> {
  job.report('Looking for files');
  const { items, rejected } = await planFor(workers, request);
  const intake = new Intake(project, request, rejected);
  const batches = await workers.run('batchesOfWork', items);
  const total = sum(batches, (batch) => batch.length);
  let done = 0;
  try {
    for await (const read of workers.map(
      'readImportItems',
      batches.map((batch) => ({ items: batch, options: request.options })),
      job.signal,
    )) {
      project.transaction(() => {
        read.forEach((item) => intake.take(item));
        if (intake.classIds.size > 0) project.labels.endRedo();
      });
      job.report('Importing', (done += read.length) / total);
    }
  } finally {
    project.transaction(() => {
      assignRoles(project, intake.classIds);
      const { imported, duplicates } = intake.result;
      const counts = `${imported} new, ${counted(duplicates, 'duplicate')}, ${rejected.length} rejected`;
      const from = request.paths.length === 1 ? request.paths[0] : counted(request.paths.length, 'path');
      if (imported + duplicates > 0) project.history.add('import', `Import ${from}: ${counts}`);
    });
  }
  return intake.result;
}
