// What the native menu can ask for. Buttons and shortcuts run the same commands.
import type { MenuCommand } from '../../src-preload/contract/app.ts';
import { api } from '../core/api.ts';
import { openDialog, openDialogs } from '../core/dialogs.svelte.ts';
import { redo, undo } from '../labelling/commands.ts';
import { isTyping, useShortcuts } from '../core/shortcuts.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { attempt, toast } from '../core/toasts.svelte.ts';
import { exportLiveModel, importModel } from '../models/actions.ts';
import { importFolders } from '../importing/actions.ts';
import { chooseProject, closeProject, newProject } from '../start/actions.ts';
import ProjectDialog from './ProjectDialog.svelte';
import ShortcutList from './ShortcutList.svelte';

export const commands: Record<MenuCommand, () => unknown> = {
  'new-project': () => attempt(newProject),
  'open-project': () => attempt(chooseProject),
  'close-project': () => attempt(closeProject),
  'check-or-back-up': () => (status.project ? openDialog(ProjectDialog, {}) : toast('No project is open.')),
  import: importFolders,
  'import-model': () => attempt(importModel),
  'export-model': () => attempt(exportLiveModel),
  undo,
  redo,
  shortcuts: () => openDialog(ShortcutList, {}),
};

async function followMenu(): Promise<void> {
  for await (const command of await api.app.menu()) {
    // In a text field, the menu's undo and redo are about the text.
    if (isTyping() && (command === 'undo' || command === 'redo')) document.execCommand(command);
    else if (openDialogs().length === 0) commands[command]();
  }
}

export function useCommands(): void {
  // The stream ends only with the connection, whose loss the status shows.
  followMenu().catch(() => undefined);
  useShortcuts('Everywhere', [
    { keys: '[Shift]+?', title: 'List the shortcuts', run: commands.shortcuts },
    { keys: '$mod+o', title: 'Open a project', run: commands['open-project'] },
    { keys: '$mod+i', title: 'Import', run: commands.import },
  ]);
}
