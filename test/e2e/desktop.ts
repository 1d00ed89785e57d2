// Drives the desktop app through Chromium's debugging port. Playwright's own launcher needs a fuse that installers turn off.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright/test';
import { findElectron } from '../../build/setup/electron.js';
import { root } from '../../build/setup/shell.js';
import { expect } from './fixtures.ts';
import { button } from './screen.ts';

type DesktopApp = { path: string; args: string[] };

/** The packaged app that TRIHEDRAL_APP names, or else this checkout under Electron. */
export function findDesktopApp(): DesktopApp | { obstacle: string } {
  if (process.env.TRIHEDRAL_APP) return { path: process.env.TRIHEDRAL_APP, args: [] };
  const electron = findElectron();
  return 'obstacle' in electron ? electron : { path: electron.path, args: [root, ...electron.switches] };
}

export const start = ({ path, args }: DesktopApp, scratch: string, ...more: string[]) =>
  spawn(path, [...args, `--user-data-dir=${join(scratch, 'electron')}`, ...more], {
    stdio: ['ignore', 'inherit', 'pipe'],
  });

export async function launch(app: DesktopApp, scratch: string) {
  const child = start(app, scratch, '--remote-debugging-port=0');
  const address = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      const [, found] = /^DevTools listening on (\S+)/.exec(line) ?? [];
      if (found) resolve(found);
      else console.error(line);
    });
    child.on('error', reject).on('exit', (status, signal) => reject(new Error(`It ended with ${signal ?? status}.`)));
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = context.pages().at(0) ?? (await context.waitForEvent('page'));
  return { child, page, [Symbol.asyncDispose]: async () => void child.kill('SIGKILL') };
}

/** Drops real files or folders on the Start screen, as from a file manager. */
export async function dropFiles(page: Page, files: string[]) {
  await expect(button(page, 'Import folders…')).toBeVisible();
  const session = await page.context().newCDPSession(page);
  const drag = { x: 400, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, ...drag });
  await session.detach();
}
