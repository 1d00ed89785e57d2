import { join } from 'node:path';
import { PORT_MESSAGE, SOCKET_PATH } from '../../src-preload/shared/doorway.ts';
import { startServer } from '../support/cli.ts';
import { dropFiles } from './desktop.ts';
import { expect, test } from './fixtures.ts';
import { button, tiles } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('a drop in a browser opens the picker, and a lost host is shown plainly', async ({ page, scratch }) => {
  const server = await startServer([], { TRIHEDRAL_HOME: scratch });
  try {
    await page.goto(server.url);
    await dropFiles(page, [import.meta.filename]);
    await expect(page.getByRole('dialog', { name: 'Import folders' })).toContainText('A browser does not tell');
  } finally {
    await server.stop();
  }
  await expect(page.getByRole('alert')).toContainText('No connection to Trihedral');
});

test('with the desktop bridge, the page talks over a port and imports dropped folders', async ({
  page,
  scratch,
  openApp,
}) => {
  const folders = [join(scratch, 'loose'), join(scratch, 'more')];
  folders.forEach((folder, vehicle) => writeGenerated(folder, vehicle, 3));
  // Stands in for the preload script, and relays the port to the server.
  await page.addInitScript(
    ([message, socketPath, folder]) => {
      Object.assign(window, { trihedral: { pathOf: (file: File) => `${folder}/${file.name}` } });
      addEventListener('message', ({ data, ports: [port] }) => {
        if (data !== message) return;
        const socket = new WebSocket(socketPath + location.search);
        socket.onmessage = (event) => port.postMessage(event.data);
        socket.onopen = () => (port.onmessage = (event) => socket.send(event.data));
      });
    },
    [PORT_MESSAGE, SOCKET_PATH, scratch],
  );
  await openApp();
  await dropFiles(page, folders);
  await button(page, 'Import').click();
  await button(page, 'Show the chips').click();
  await expect(tiles(page)).toHaveCount(6);
});

test('a port that nobody answers does not leave the page blank', async ({ page, openApp }) => {
  await page.clock.install();
  await page.addInitScript(() => Object.assign(window, { trihedral: {} }));
  await openApp();
  await page.clock.fastForward(10_000);
  await expect(page.getByRole('alert')).toContainText('quit Trihedral and start it again');
});
