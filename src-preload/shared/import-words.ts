import { counted } from './words.ts';

/** What an import did beside bringing in chips, in sentences. */
export function importNotes(
  result: Record<'scenes' | 'detections' | 'updated' | 'skipped' | 'relinked', number>,
): string[] {
  const { scenes, detections, updated, skipped, relinked } = result;
  return [
    scenes > 0 && `Added ${counted(scenes, 'scene')}.`,
    detections > 0 && `Added ${counted(detections, 'detection')} to review in Scenes. None is a label yet.`,
    updated > 0 && `Gave ${counted(updated, 'duplicate')} a label or role that was lacking.`,
    skipped > 0 && `Left out ${counted(skipped, 'box', 'boxes')} that had been removed from the project.`,
    relinked > 0 && `Relinked ${counted(relinked, 'scene')} whose file had gone.`,
  ].filter((note) => note !== false);
}

export function exportNotes({ changedRoles }: { changedRoles?: number }): string[] {
  const why = 'so that no scene is on both sides of the split';
  return changedRoles ? [`In this set ${counted(changedRoles, 'label')} took the other role, ${why}.`] : [];
}
