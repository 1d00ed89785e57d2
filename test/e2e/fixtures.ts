import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base, expect, type Page } from 'playwright/test';
import { startServer } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';

export { expect };

/** To bring races out, as in `TRIHEDRAL_LAG_MS=200 npx playwright test`: calls overtake each other, and answers lag. */
const LAG_MS = Number(process.env.TRIHEDRAL_LAG_MS ?? 0);

async function addLag(page: Page) {
  const lag = () => sleep(LAG_MS * Math.random() ** 2);
  await page.route(/assets/, (route) => lag().then(() => route.continue()));
  await page.routeWebSocket(/rpc/, (socket) => {
    const server = socket.connectToServer();
    let last: unknown;
    socket.onMessage((message) => lag().then(() => server.send(message)));
    server.onMessage((message) => (last = Promise.all([last, lag()]).then(() => socket.send(message))));
  });
}

interface Fixtures {
  /** An empty folder, which also holds the app's settings. */
  scratch: string;
  /** Starts `trihedral serve`, with a project if one is named, and shows it in `page`. */
  openApp(project?: string): Promise<void>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scratch: async ({}, use) => {
    const folder = scratchFolder();
    process.env.TRIHEDRAL_HOME = join(folder, 'home');
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },

  openApp: async ({ page, scratch }, use) => {
    const servers: Awaited<ReturnType<typeof startServer>>[] = [];
    const faults: string[] = [];
    if (LAG_MS > 0) await addLag(page);
    page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on(
      'request',
      (request) =>
        /^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url()) || faults.push(`outside request: ${request.url()}`),
    );

    await use(async (project) => {
      const server = await startServer(project ? ['--project', project] : [], {
        TRIHEDRAL_HOME: join(scratch, 'home'),
      });
      servers.push(server);
      await page.goto(server.url);
    });

    expect.soft(faults).toEqual([]);
    for (const server of servers) await server.stop();
  },
});
