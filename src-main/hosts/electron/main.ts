import { app, dialog, Menu, type BrowserWindow } from 'electron';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { PROJECT_EXTENSION } from '../../../src-preload/shared/constants.ts';
import { explain, logFault } from '../../log.ts';
import { Workbench } from '../../workflows/workbench.ts';
import { connectPage } from './connection.ts';
import { mayCancel, pickPaths } from './dialogs.ts';
import { applicationMenu, menuCommands } from './menu.ts';
import { openWindow, registerPageScheme } from './window.ts';

/** How long jobs get to stop. Every change is a transaction, so one that is cut off loses nothing. */
const SHUTDOWN_MS = 5_000;

/** A Linux desktop may give it as a URL. */
function projectIn(args: string[]): string | undefined {
  const named = args.find((one) => !one.startsWith('-') && one.toLowerCase().endsWith(`.${PROJECT_EXTENSION}`));
  return named && (named.startsWith('file:') ? fileURLToPath(named) : resolve(named));
}

function start(project?: string): void {
  const workbench = new Workbench();
  // Not awaited: Electron becomes ready only after this module has finished loading.
  const shown = app.whenReady().then((): BrowserWindow => {
    Menu.setApplicationMenu(applicationMenu());
    const window = openWindow();
    window.on('close', (event) => {
      if (!mayCancel(window, workbench.jobs.running, 'Quit')) event.preventDefault();
    });
    connectPage(window, { workbench, desktop: { menuCommands, pickPaths: pickPaths.bind(null, window) } });
    return window;
  });

  async function bringUp(path?: string): Promise<void> {
    const window = await shown;
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    if (path === undefined || path === workbench.status().project?.path) return;
    if (!mayCancel(window, workbench.jobs.running, 'Open the other project')) return;
    await workbench.open(path).catch((error) => {
      dialog.showErrorBox('The project could not be opened', explain(error));
    });
  }

  // The event's own list of arguments may have been reordered, so the other instance sends its project apart.
  app.on('second-instance', (_event, _args, _folder, data) => void bringUp((data as { project?: string }).project));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void bringUp(path);
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    app.releaseSingleInstanceLock();
    const closed = workbench[Symbol.asyncDispose]().catch(logFault);
    // Not `quit`, which Electron ignores while it is still handling the first.
    void Promise.race([closed, sleep(SHUTDOWN_MS, undefined, { ref: false })]).then(() => app.exit());
  });

  process.on('uncaughtExceptionMonitor', logFault).on('unhandledRejection', logFault);
  registerPageScheme();
  void bringUp(project);
}

const project = projectIn(process.argv);
if (app.requestSingleInstanceLock(project ? { project } : {})) start(project);
else app.quit();
