import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { PORT_MESSAGE, SOCKET_PATH } from '../../src-preload/shared/doorway.ts';
import { startServer } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, tiles } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

async function drop(page: Page, name: string) {
  await expect(button(page, 'Import folders…')).toBeVisible();
  await page.evaluate((name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, name);
}

test('a drop in a browser opens the picker, and a lost host is shown plainly', async ({ page, scratch }) => {
  const server = await startServer([], { TRIHEDRAL_HOME: scratch });
  try {
    await page.goto(server.url);
    await drop(page, 'chip.png');
    await expect(page.getByRole('dialog', { name: 'Import folders' })).toContainText('A browser does not tell');
  } finally {
    await server.stop();
  }
  await expect(page.getByRole('alert')).toContainText('No connection to Trihedral');
});

test('with the desktop bridge, the page talks over a port and imports a dropped folder', async ({
  page,
  scratch,
  openApp,
}) => {
  writeGenerated(join(scratch, 'loose'), 0, 3);
  // Stands in for the preload script, and relays the port to the server.
  await page.addInitScript(
    ([message, socketPath]) => {
      Object.assign(window, { trihedral: { pathOf: (file: File) => file.name } });
      addEventListener('message', ({ data, ports: [port] }) => {
        if (data !== message) return;
        const socket = new WebSocket(socketPath + location.search);
        socket.onmessage = (event) => port.postMessage(event.data);
        socket.onopen = () => (port.onmessage = (event) => socket.send(event.data));
      });
    },
    [PORT_MESSAGE, SOCKET_PATH],
  );
  await openApp();
  await drop(page, join(scratch, 'loose'));
  await button(page, 'Import').click();
  await button(page, 'Show the chips').click();
  await expect(tiles(page)).toHaveCount(3);
});
