import { counted } from './words.ts';

/** What an import did beside bringing in chips, in sentences. */
export function importNotes(result: Record<'scenes' | 'updated' | 'skipped' | 'relinked', number>): string[] {
  const { scenes, updated, skipped, relinked } = result;
  return [
    scenes > 0 && `Added ${counted(scenes, 'scene')}.`,
    updated > 0 && `Gave ${counted(updated, 'duplicate')} a label or role that was lacking.`,
    skipped > 0 && `Left out ${counted(skipped, 'box', 'boxes')} that had been removed from the project.`,
    relinked > 0 && `Relinked ${counted(relinked, 'scene')} whose file had gone.`,
  ].filter((note) => note !== false);
}
