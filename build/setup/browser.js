import { existsSync } from 'node:fs';
import { node } from './packages.js';
import { findProgram, installed, runQuietly, say } from './shell.js';

/** The browser for the tests. Where there is none, Playwright uses its own. */
export function findBrowser() {
  return process.env.TRIHEDRAL_BROWSER ?? findProgram(['chromium', 'chromium-browser', 'google-chrome']);
}

export function ensureBrowser() {
  if (findBrowser()) return;
  say('Installing a browser for the tests');
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    runQuietly('apt-get', ['update']);
    runQuietly('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium']);
  } else {
    runQuietly(node, [installed('playwright', 'cli.js'), 'install', 'chromium']);
  }
}
