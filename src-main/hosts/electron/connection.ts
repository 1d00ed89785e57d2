import { RPCHandler } from '@orpc/server/message-port';
import { app, dialog, type BrowserWindow } from 'electron';
import { PORT_MESSAGE } from '../../../src-preload/shared/doorway.ts';
import { messageOf } from '../../errors.ts';
import { log, logPath } from '../../log.ts';
import type { Context } from '../router/base.ts';
import { handlerOptions, router } from '../router/index.ts';
import { isOurAddress, isOurPage, loadPage } from './window.ts';

/** The page sends its port before it draws anything, so this is ample. */
const HANDSHAKE_MS = 15_000;

/** A page that crashes again within this time would only go on crashing. */
const CRASH_LOOP_MS = 10_000;

/** Loads the page and serves it. A page that cannot connect would stay blank, so the analyst is told why. */
export function connectPage(window: BrowserWindow, context: Context): void {
  const { webContents } = window;
  const handler = new RPCHandler(router, handlerOptions);
  let deadline: NodeJS.Timeout | undefined;
  let isAsking = false;
  let lastCrash = -Infinity;

  function expectPort(): void {
    clearTimeout(deadline);
    deadline = setTimeout(() => void fail('The page did not connect to the program.'), HANDSHAKE_MS);
  }

  function load(): void {
    if (window.isDestroyed()) return;
    expectPort();
    loadPage(window).catch((error: NodeJS.ErrnoException) => {
      // That is a load which another has replaced.
      if (error.code !== 'ERR_ABORTED') void fail(`The page could not be loaded: ${messageOf(error)}`);
    });
  }

  async function fail(cause: string): Promise<void> {
    clearTimeout(deadline);
    if (isAsking || window.isDestroyed()) return;
    isAsking = true;
    log(cause);
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: 'Trihedral cannot show its window',
      detail: `${cause}\n\nYour work is saved in the project. The log is ${logPath()}.`,
      buttons: ['Try again', 'Quit'],
      cancelId: 1,
    });
    isAsking = false;
    if (response === 0) load();
    else app.quit();
  }

  webContents.ipc.on(PORT_MESSAGE, ({ senderFrame, ports: [port] }) => {
    if (!port) return;
    if (!isOurPage(window, senderFrame)) return port.close();
    clearTimeout(deadline);
    handler.upgrade(port, { context });
    port.start();
  });
  // The page may also reload itself.
  webContents.on('did-start-navigation', ({ isMainFrame, isSameDocument, url }) => {
    if (isMainFrame && !isSameDocument && isOurAddress(url)) expectPort();
  });
  webContents.on('preload-error', (_event, _path, error) => void fail(`The bridge failed: ${messageOf(error)}`));
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    const cause = `The page stopped (${reason}).`;
    if (Date.now() - lastCrash < CRASH_LOOP_MS) return void fail(cause);
    lastCrash = Date.now();
    log(cause);
    // Everything is saved in the project. Loading from within this event can crash Electron itself.
    setImmediate(load);
  });
  window.on('closed', () => clearTimeout(deadline));
  load();
}
