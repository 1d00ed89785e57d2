import { flatRollup } from 'd3-array';
import type { ImportPreview, ImportRequest } from '../../../src-preload/contract/imports.ts';
import { ClassName } from '../../../src-preload/shared/terms.ts';
import type { ImportPlan } from '../../imagery/datasets/plan.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { isSameName } from '../../store/classes.ts';
import type { Project } from '../../store/project.ts';

/** What the paths hold, with the request's overrides applied and every class name checked. */
export async function planFor(
  workers: WorkerPool,
  { paths, role, label, classFolders }: ImportRequest,
): Promise<ImportPlan> {
  const { items, rejected } = await workers.run('planImport', [paths, classFolders]);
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

export async function previewImport(
  workers: WorkerPool,
  project: Project | undefined,
  request: ImportRequest,
): Promise<ImportPreview> {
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
  const described = groups.map(([label, role, counts]) => {
    const taker = label === null ? undefined : project?.classes.takerOf(label);
    // Of new names that differ only in case, the first is kept.
    const first = label && groups.find(([other]) => other !== null && isSameName(other, label))![0];
    const becomes = taker?.name ?? (first === label ? null : first);
    return { label, role, ...counts, becomes, retired: taker?.retired === 1 };
  });
  return { rejected, groups: described };
}
