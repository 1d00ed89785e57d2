import { RPCHandler } from '@orpc/server/message-port';
import { app, dialog, ipcMain, Menu, type BrowserWindow } from 'electron';
import { PROJECT_EXTENSION } from '../../../src-preload/shared/constants.ts';
import { PORT_MESSAGE } from '../../../src-preload/shared/doorway.ts';
import { messageOf } from '../../errors.ts';
import { Workbench } from '../../workflows/workbench.ts';
import { handlerOptions, router } from '../router/index.ts';
import { pickPaths } from './dialogs.ts';
import { applicationMenu, menuCommands } from './menu.ts';
import { isOurPage, openWindow, registerPageScheme } from './window.ts';

const workbench = new Workbench();

function serve(window: BrowserWindow): void {
  const handler = new RPCHandler(router, handlerOptions);
  const context = { workbench, desktop: { menuCommands, pickPaths: pickPaths.bind(null, window) } };
  ipcMain.on(PORT_MESSAGE, ({ senderFrame, ports: [port] }) => {
    if (!port || !isOurPage(window, senderFrame)) return;
    handler.upgrade(port, { context });
    port.start();
  });
}

function openProject(path: string): void {
  workbench.open(path).catch((error) => dialog.showErrorBox('The project could not be opened', messageOf(error)));
}

let hasShutDown = false;
app.on('will-quit', (event) => {
  if (hasShutDown) return;
  event.preventDefault();
  void workbench[Symbol.asyncDispose]().finally(() => {
    hasShutDown = true;
    app.quit();
  });
});
app.on('window-all-closed', () => app.quit());
app.on('open-file', (event, path) => {
  event.preventDefault();
  void app.whenReady().then(() => openProject(path));
});

app.enableSandbox();
registerPageScheme();
// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(() => {
  Menu.setApplicationMenu(applicationMenu());
  serve(openWindow());
  const project = process.argv.find((argument) => argument.endsWith(`.${PROJECT_EXTENSION}`));
  if (project) openProject(project);
});
