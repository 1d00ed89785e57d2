import type { ImportRequest } from '../../../src-preload/contract/imports.ts';
import { ClassName } from '../../../src-preload/shared/terms.ts';
import type { ImportItem, ImportPlan } from '../../imagery/datasets/plan.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { mapInTurns } from '../turns.ts';

/** What the paths hold, with the request's overrides applied and every class name checked. */
export async function planFor(
  workers: WorkerPool,
  project: Project | undefined,
  { paths, role, label, classFolders, site }: ImportRequest,
): Promise<ImportPlan> {
  const knownScenes = project?.scenes.list().map(({ path }) => path);
  const { items, rejected } = await workers.run('planImport', [paths, classFolders, knownScenes]);
  const nameFor = (found?: string): string | undefined => {
    const name = label === undefined ? found : label;
    return name ? ClassName.parse(name) : undefined;
  };
  const overridden = (item: ImportItem): ImportItem => ({
    ...item,
    role: role ?? item.role,
    label: nameFor(item.label),
    isLabelMeant: item.isLabelMeant ?? Boolean(label),
    objects: item.objects?.map((one) => ({ ...one, label: nameFor(one.label) ?? '', role: role ?? one.role })),
    // A pass is a scene however small it is, and its folder's name is no class.
    ...(site !== undefined && !item.objects && { objects: [], label: undefined }),
    detections: item.detections?.map((one) => ({ ...one, label: nameFor(one.label) ?? '' })),
  });
  return {
    rejected,
    items: (
      await mapInTurns(items, (item) => {
        try {
          return [overridden(item)];
        } catch {
          rejected.push({ path: item.path, reason: 'a class name is blank or has more than 200 characters' });
          return [];
        }
      })
    ).flat(),
  };
}
