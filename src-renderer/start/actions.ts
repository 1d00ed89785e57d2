import { MODEL_EXTENSION, PROJECT_EXTENSION } from '../../src-preload/shared/constants.ts';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { pickPaths } from '../core/paths.ts';
import { importModelFile } from '../models/actions.ts';
import ImportDialog from './ImportDialog.svelte';

export async function openProject(path: string): Promise<void> {
  await api.projects.open({ path });
  goTo('chips');
}

export async function chooseProject(): Promise<void> {
  const [path] = await pickPaths({ title: 'Open a project', mode: 'file', extension: PROJECT_EXTENSION });
  if (path) await openProject(path);
}

export async function newProject(): Promise<void> {
  const suggestedName = `Untitled.${PROJECT_EXTENSION}`;
  const [path] = await pickPaths({ title: 'New project', mode: 'save', extension: PROJECT_EXTENSION, suggestedName });
  if (!path) return;
  await api.projects.create({ path });
  goTo('start');
}

export async function chooseImport(mode: 'files' | 'folders', hint?: string): Promise<void> {
  const paths = await pickPaths({ title: `Import ${mode}`, mode }, hint);
  if (paths.length > 0) await openDialog(ImportDialog, { paths });
}

export async function openDropped(paths: string[]): Promise<void> {
  const onlyA = (extension: string): boolean => paths.length === 1 && paths[0].endsWith(`.${extension}`);
  if (onlyA(PROJECT_EXTENSION)) await openProject(paths[0]);
  else if (onlyA(MODEL_EXTENSION)) await importModelFile(paths[0]);
  else await openDialog(ImportDialog, { paths });
}
