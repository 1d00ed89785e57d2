import { dialog, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { PathRequest, RunningJob } from '../../../src-preload/contract/app.ts';
import { SCORING_JOB } from '../../../src-preload/shared/constants.ts';
import { GROUPING_JOB } from '../../workflows/labels/group-chips.ts';

const properties = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folders: ['openDirectory', 'multiSelections'],
} satisfies Record<string, OpenDialogOptions['properties']>;

/** Empty if the analyst cancels. */
export async function pickPaths(
  window: BrowserWindow,
  { title, mode, extension, suggestedName, products }: PathRequest,
): Promise<string[]> {
  const filters = extension
    ? [
        { name: `.${extension} files`, extensions: [extension] },
        { name: 'All files', extensions: ['*'] },
      ]
    : [];
  if (mode !== 'save') {
    // Only macOS offers files and folders in one dialog. Elsewhere a product is chosen by its header.
    const folders = products && process.platform === 'darwin' ? (['openDirectory'] as const) : [];
    return (await dialog.showOpenDialog(window, { title, filters, properties: [...properties[mode], ...folders] }))
      .filePaths;
  }
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title,
    filters,
    defaultPath: suggestedName,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  if (canceled) return [];
  // On Linux the dialog adds no extension, and so has not asked about replacing a file that has one.
  const completed = `${filePath}.${extension}`;
  return [extension && !extname(filePath) && !existsSync(completed) ? completed : filePath];
}

/** Asks before work that the analyst started is cancelled. The app's own work is taken up again later. */
export function mayCancel(window: BrowserWindow, jobs: RunningJob[], action: string): boolean {
  const titles = jobs.map(({ title }) => title).filter((title) => title !== SCORING_JOB && title !== GROUPING_JOB);
  if (titles.length === 0) return true;
  const choice = dialog.showMessageBoxSync(window, {
    type: 'question',
    message: `Still running: ${titles.join(', ')}`,
    detail: 'It would be cancelled. Everything else is saved.',
    buttons: [action, 'Keep working'],
    defaultId: 1,
    cancelId: 1,
  });
  return choice === 0;
}
