import { dialog, type BrowserWindow, type OpenDialogOptions } from 'electron';
import type { PathRequest } from '../../../src-preload/contract/app.ts';

const properties = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folders: ['openDirectory', 'multiSelections'],
} satisfies Record<string, OpenDialogOptions['properties']>;

/** Empty if the analyst cancels. */
export async function pickPaths(
  window: BrowserWindow,
  { title, mode, extension, suggestedName }: PathRequest,
): Promise<string[]> {
  const filters = extension
    ? [
        { name: `.${extension} files`, extensions: [extension] },
        { name: 'All files', extensions: ['*'] },
      ]
    : [];
  if (mode !== 'save')
    return (await dialog.showOpenDialog(window, { title, filters, properties: properties[mode] })).filePaths;
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title,
    filters,
    defaultPath: suggestedName,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return canceled ? [] : [filePath];
}
