import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { node } from './packages.js';
import { installed, say } from './shell.js';

const DOWNLOAD_TIMEOUT_MS = 300_000;

/** The Electron program, or why it cannot be started. With `download`, a missing one is fetched.
 * @returns {{ path: string } | { obstacle: string }} */
export function findElectron({ download = false } = {}) {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return { obstacle: 'There is no display' };
  }
  const record = installed('electron', 'path.txt');
  if (download && !existsSync(record)) {
    say('Downloading Electron');
    spawnSync(node, [installed('electron', 'install.js')], { timeout: DOWNLOAD_TIMEOUT_MS });
  }
  if (!existsSync(record)) return { obstacle: 'There is no Electron binary' };
  return { path: installed('electron', 'dist', readFileSync(record, 'utf8')) };
}
