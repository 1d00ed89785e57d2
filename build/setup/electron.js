import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { node } from './packages.js';
import { installed, say } from './shell.js';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const SETUID = 0o4000;

/**
 * Chromium aborts on Linux unless it may make a user namespace, which Ubuntu 24.04 forbids, or its helper is setuid root.
 * @param {string} program
 * @returns {{ switches: string[], notice?: string }} */
export function sandboxFor(program, { platform = process.platform, user = process.getuid?.() } = {}) {
  if (platform !== 'linux') return { switches: [] };
  const switches = ['--no-sandbox'];
  if (user === 0)
    return { switches, notice: "Chromium's sandbox does not work for root, so the window runs without it." };
  const helper = join(dirname(program), 'chrome-sandbox');
  const { uid, mode = 0 } = statSync(helper, { throwIfNoEntry: false }) ?? {};
  if ((uid === 0 && mode & SETUID) || spawnSync('unshare', ['-Ur', 'true']).status === 0) return { switches: [] };
  const remedy = `sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`;
  return {
    switches,
    notice: `This system forbids Chromium's sandbox, so the window runs without it. To allow it: ${remedy}`,
  };
}

/** The Electron program, or why it cannot be started. With `download`, a missing one is fetched.
 * @returns {{ path: string, switches: string[], notice?: string } | { obstacle: string }} */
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
  const path = installed('electron', 'dist', readFileSync(record, 'utf8'));
  return { path, ...sandboxFor(path) };
}
