import { pickPaths } from '../components/pick-paths.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { attempt } from '../core/toasts.svelte.ts';
import ImportDialog from './ImportDialog.svelte';

export const importPaths = (paths: string[]): Promise<unknown> => openDialog(ImportDialog, { paths });

export const chooseImport = (mode: 'files' | 'folders', hint?: string): Promise<unknown> =>
  attempt(async () => {
    const paths = await pickPaths({ title: `Import ${mode}`, mode }, hint);
    if (paths.length > 0) await importPaths(paths);
  });

export const importFolders = (): Promise<unknown> => chooseImport('folders');
