import { MODEL_EXTENSION, PROJECT_EXTENSION } from '../../src-preload/shared/constants.ts';
import { api } from '../core/api.ts';
import { goTo } from '../core/navigation.svelte.ts';
import { pickPaths } from '../components/pick-paths.ts';
import { importModelFile } from '../models/actions.ts';
import { switchProject } from '../core/project.ts';
import { importPaths } from '../importing/actions.ts';

export async function openProject(path: string): Promise<void> {
  await switchProject(() => api.projects.open({ path }));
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
  await switchProject(() => api.projects.create({ path }));
  goTo('start');
}

export const closeProject = (): Promise<void> => switchProject(() => api.projects.close());

export async function openDropped(paths: string[]): Promise<void> {
  const onlyA = (extension: string): boolean => paths.length === 1 && paths[0].endsWith(`.${extension}`);
  if (onlyA(PROJECT_EXTENSION)) await openProject(paths[0]);
  else if (onlyA(MODEL_EXTENSION)) await importModelFile(paths[0]);
  else await importPaths(paths);
}
