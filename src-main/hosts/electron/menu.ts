import { EventPublisher } from '@orpc/server';
import { app, dialog, Menu, shell, type MenuItemConstructorOptions as Item } from 'electron';
import { existsSync } from 'node:fs';
import type { MenuCommand } from '../../../src-preload/contract/app.ts';
import { logPath } from '../../log.ts';

const choices = new EventPublisher<{ chosen: MenuCommand }>();

export function menuCommands(signal?: AbortSignal): AsyncIterable<MenuCommand> {
  return choices.subscribe('chosen', { signal });
}

/** The page sees a key first. Where it handles one, the menu's accelerator does not fire. */
function item(label: string, command: MenuCommand, accelerator?: string): Item {
  return { label, accelerator, click: () => choices.publish('chosen', command) };
}

function showLog(): void {
  if (existsSync(logPath())) shell.showItemInFolder(logPath());
  else void dialog.showMessageBox({ message: 'No fault has been logged.' });
}

export function applicationMenu(): Menu {
  const onMac = process.platform === 'darwin';
  const line: Item = { type: 'separator' };
  const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));
  return Menu.buildFromTemplate([
    ...(onMac ? roles('appMenu') : []),
    {
      label: '&File',
      submenu: [
        item('New project…', 'new-project', 'CmdOrCtrl+N'),
        item('Open project…', 'open-project', 'CmdOrCtrl+O'),
        item('Close project', 'close-project'),
        item('Check or back up project…', 'check-or-back-up'),
        line,
        item('Import imagery…', 'import', 'CmdOrCtrl+I'),
        item('Import model…', 'import-model'),
        item('Export live model…', 'export-model'),
        line,
        ...roles(onMac ? 'close' : 'quit'),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        item('Undo', 'undo', 'CmdOrCtrl+Z'),
        item('Redo', 'redo', 'CmdOrCtrl+Shift+Z'),
        line,
        ...roles('cut', 'copy', 'paste', 'selectAll'),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...roles('resetZoom', 'zoomIn', 'zoomOut'),
        line,
        ...roles('togglefullscreen'),
        ...(app.isPackaged ? [] : roles('reload', 'toggleDevTools')),
      ],
    },
    ...roles('windowMenu'),
    {
      role: 'help',
      submenu: [item('Keyboard shortcuts', 'shortcuts'), { label: 'Show the log', click: showLog }, ...roles('about')],
    },
  ]);
}
