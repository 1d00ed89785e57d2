import { pickPaths } from '../components/pick-paths.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';
import ImportDialog from './ImportDialog.svelte';
import LeaveDemoDialog from './LeaveDemoDialog.svelte';

/** Keeps real imagery out of the demo unless the analyst insists. False if they back out. */
export async function offerToLeaveDemo(): Promise<boolean> {
  return !status.project?.simulated || ((await openDialog(LeaveDemoDialog, {})) ?? false);
}

export async function importPaths(paths: string[]): Promise<void> {
  if (await offerToLeaveDemo()) await openDialog(ImportDialog, { paths });
}

export const chooseImport = (mode: 'files' | 'folders', hint?: string): Promise<unknown> =>
  attempt(async () => {
    const paths = await pickPaths({ title: `Import ${mode}`, mode, products: true }, hint);
    if (paths.length > 0) await importPaths(paths);
  });

export const importFolders = (): Promise<unknown> => chooseImport('folders');
