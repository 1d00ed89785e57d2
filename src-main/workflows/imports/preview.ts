// What an import would do. It reads the files as the import does, so that the two agree.
import { flatRollup, sum } from 'd3-array';
import { LRUCache } from 'lru-cache';
import { pMapIterable } from 'p-map';
import type { ImportPreview, PreviewRequest } from '../../../src-preload/contract/imports.ts';
import type { ReadOptions, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import type { ImportItem } from '../../imagery/datasets/plan.ts';
import type { SurveyedItem } from '../../imagery/read-batch.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { isSameName } from '../../store/classes.ts';
import type { Project } from '../../store/project.ts';
import { planFor } from './plan.ts';

type Survey = (SurveyedItem | Rejection)[];

/** By batch. The analyst tries labels and roles on the same files, which need not be read for each. */
const surveys = new LRUCache<string, Survey>({ max: 2000, ttl: 10 * 60_000 });

async function surveyOf(workers: WorkerPool, batch: ImportItem[], options?: ReadOptions): Promise<Survey> {
  // A box is labelled with its place in the list, and so is known again whatever is left out before it.
  const items = batch.map(({ path, label, isLabelMeant, objects }) => ({
    ...{ path, label: label && 'any', isLabelMeant },
    objects: objects?.map(({ box }, index) => ({ box, label: String(index) })),
  }));
  const stamps = await workers.run(
    'stampsOf',
    items.map(({ path }) => path),
  );
  const key = digest(JSON.stringify([items, options, stamps]));
  return (
    surveys.get(key) ??
    workers.run('surveyImportItems', { items, options }).then((survey) => (surveys.set(key, survey), survey))
  );
}

interface Entry {
  path: string;
  label: string | null;
  role: Role | null;
  isBox: boolean;
  isNew: boolean;
}

class Tally {
  readonly counts = { imported: 0, duplicates: 0, scenes: 0, detections: 0 };
  readonly entries: Entry[] = [];
  readonly #project?: Project;
  readonly #scenes = new Set<string>();
  readonly #boxes = new Set<string>();
  /** The scene in which each chip's pixels were first met. */
  readonly #pixels = new Map<string, string | undefined>();

  constructor(project?: Project) {
    this.#project = project;
  }

  take(item: ImportItem, { scene, chips }: SurveyedItem): void {
    const { counts } = this;
    const known = scene === undefined ? undefined : this.#project?.scenes.withFingerprint(scene);
    const isFirst = (kind: string, key: unknown): boolean =>
      this.#boxes.size < this.#boxes.add(`${scene} ${kind} ${String(key)}`).size;
    if (scene !== undefined) {
      const isNew = known?.removed !== 0 && !this.#scenes.has(scene);
      this.#scenes.add(scene);
      if (isNew) counts.scenes++;
      if (chips.length === 0) counts[isNew ? 'imported' : 'duplicates']++;
    }
    for (const { hash, box, label: index } of chips) {
      const target = {
        origin: 'imported',
        source: item.path,
        importId: 0,
        sceneId: scene ? (known?.id ?? 0) : null,
      } as const;
      const twinId = this.#project?.targets.twinOf({ ...target, box, hash });
      const isRepeated = this.#pixels.has(hash) && (!scene || this.#pixels.get(hash) !== scene);
      const isNew = twinId === undefined && !isRepeated && (!scene || isFirst('label', box.map(Math.round)));
      if (!this.#pixels.has(hash)) this.#pixels.set(hash, scene);
      const isSkipped = twinId !== undefined && this.#project!.targets.read([twinId], ['removed'])[0].removed;
      if (!isSkipped) counts[isNew ? 'imported' : 'duplicates']++;
      const { label, role = item.role } = scene ? item.objects![Number(index)] : item;
      this.entries.push({ path: item.path, label: label || null, role: role ?? null, isBox: !!scene, isNew });
    }
    for (const { box, corners, label } of item.detections ?? []) {
      const state = known && this.#project?.sceneTargets.stateOfObject(known.id, box, corners);
      if (state !== 'removed') counts[!state && isFirst('detection', [box, label]) ? 'detections' : 'duplicates']++;
    }
  }
}

function groupsOf(entries: Entry[], project?: Project): ImportPreview['groups'] {
  const countsOf = (all: Entry[]): { files: number; boxes: number } => {
    const fresh = all.filter(({ isNew }) => isNew);
    return { files: new Set(fresh.map(({ path }) => path)).size, boxes: sum(fresh, ({ isBox }) => Number(isBox)) };
  };
  const groups = flatRollup(
    entries,
    countsOf,
    ({ label }) => label,
    ({ role }) => role,
  );
  return groups.map(([label, role, counts]) => {
    const taker = label === null ? undefined : project?.classes.takerOf(label);
    // Of new names that differ only in case, the first is kept.
    const first = label && groups.find(([other]) => other !== null && isSameName(other, label))![0];
    const becomes = taker?.name ?? (first === label ? null : first);
    return { label, role, ...counts, becomes, retired: taker?.retired === 1 };
  });
}

/** What an item holds if its file is sound and like no other. */
const presumed = ({ path, objects }: ImportItem): SurveyedItem => ({
  scene: objects && path,
  chips: objects?.map(({ box }, index) => ({ box, hash: `${index} ${path}`, label: String(index) })) ?? [
    { box: [0, 0, 0, 0], hash: path },
  ],
  faults: [],
});

export async function previewImport(
  workers: WorkerPool,
  project: Project | undefined,
  { byNames, ...request }: PreviewRequest,
  signal?: AbortSignal,
): Promise<ImportPreview> {
  const { items, rejected } = await planFor(workers, project, request);
  const tally = new Tally(byNames ? undefined : project);
  const survey = async (batch: ImportItem[]): Promise<[ImportItem[], Survey]> => {
    signal?.throwIfAborted();
    return [batch, byNames ? batch.map(presumed) : await surveyOf(workers, batch, request.options)];
  };
  const batches = byNames ? [items] : await workers.run('batchesOfWork', items);
  for await (const [batch, found] of pMapIterable(batches, survey, { concurrency: workers.size })) {
    for (const [index, item] of found.entries()) {
      if (!('reason' in item)) {
        tally.take(batch[index], item);
        rejected.push(...item.faults);
      } else if (rejected.at(-1)?.path !== item.path) rejected.push(item);
    }
  }
  return { ...tally.counts, rejected, groups: groupsOf(tally.entries, project) };
}
