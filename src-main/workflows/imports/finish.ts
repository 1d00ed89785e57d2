// The one step that brings in all that an import has staged.
import type { ImportRequest, ImportResult } from '../../../src-preload/contract/imports.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Project } from '../../store/project.ts';
import type { SceneRow } from '../../store/scenes.ts';
import type { Patch } from '../../store/table.ts';
import type { Target } from '../../store/targets.ts';
import { commit } from '../labels/steps.ts';
import { displaced } from '../scenes/targets.ts';
import { importedPasses } from '../sites/membership.ts';

export interface Staging extends Pick<ImportResult, 'importId' | 'conflicts'> {
  counts: Pick<ImportResult, 'imported' | 'duplicates' | 'skipped' | 'scenes' | 'detections'>;
  /** By id, the path at which each scene was met. */
  foundAt: Map<number, string>;
  stagedCount: number;
  detectionIds: number[];
  scenePatches: Patch<SceneRow>[];
  /** What the duplicates gain. */
  twinPatches: Patch<Target>[];
}

interface Closing extends Pick<ImportRequest, 'paths' | 'site' | 'time'>, Pick<ImportResult, 'rejected'> {
  /** The scenes whose files had gone. */
  movedIds: number[];
}

/** The detections whose place these targets take. */
function coveredBy(project: Project, ids: number[], sceneIds: number[]): Patch<Target>[] {
  const searched = new Set(sceneIds.filter((id) => project.sceneTargets.undecided(id).length > 0));
  return (searched.size > 0 ? project.targets.read(ids, ['sceneId', 'box', 'corners']) : []).flatMap(
    ({ sceneId, ...shape }) => (searched.has(sceneId!) ? displaced(project, sceneId!, shape) : []),
  );
}

/** `ids` are those of its scenes. */
export function finishImport(
  project: Project,
  { importId, conflicts, foundAt, stagedCount, twinPatches, ...staging }: Staging,
  { paths, rejected, movedIds, ...siteAndTime }: Closing,
): ImportResult & { ids: number[] } {
  return project.transaction(() => {
    const sceneIds = [...foundAt.keys()];
    const returning = project.scenes.read(sceneIds, ['removed']).flatMap(({ id, removed }) => (removed ? id : []));
    for (const id of [...returning, ...movedIds]) project.scenes.setPath(id, foundAt.get(id)!);

    const ids = [...(stagedCount > 0 ? project.targets.staged(importId) : []), ...staging.detectionIds];
    // Another import has brought these in meanwhile.
    const overtaken = stagedCount - ids.length;
    const { imported, duplicates } = staging.counts;
    const counts = { ...staging.counts, imported: imported - overtaken, duplicates: duplicates + overtaken };
    const updated = twinPatches.filter(({ classId, givenRole }) => classId ?? givenRole).length;
    const edits = {
      scenes: [...staging.scenePatches, ...importedPasses(project, sceneIds, siteAndTime)],
      targets: [
        ...ids.map((id) => ({ id, removed: 0 as const })),
        ...twinPatches,
        ...coveredBy(project, ids, sceneIds),
      ],
    };
    const from = paths.length === 1 ? paths[0] : counted(paths.length, 'path');
    const tally = `${counts.imported + counts.detections} new, ${counted(counts.duplicates, 'duplicate')}, ${rejected.length} rejected`;
    const { step } = commit(project, { deeds: [['Import', `${from}: ${tally}`]], edits });
    return { ...counts, updated, relinked: movedIds.length, rejected, conflicts, importId, step, ids: sceneIds };
  });
}
