// The build in out/, which is made again whenever the source has changed.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { node } from './packages.js';
import { installed, root, runQuietly, say } from './shell.js';

const SOURCE_FOLDERS = ['src-main', 'src-preload', 'src-renderer', 'resources'];
const record = join(root, 'out', 'sources.txt');

export const commandLine = pathToFileURL(join(root, 'out', 'main', 'cli.js')).href;

/** Where Node keeps the compiled form of the build and of TensorFlow's JavaScript. */
export const compileCache = join(root, 'out', 'compile-cache');

function sourceState() {
  const hash = createHash('sha256');
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  for (const path of ['package.json', 'electron.vite.config.ts', ...sources]) {
    hash.update(`${path} ${statSync(join(root, path)).mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function hasBuild() {
  return existsSync(record) && readFileSync(record, 'utf8') === sourceState();
}

export function build() {
  say('Building the app');
  const state = sourceState();
  rmSync(compileCache, { recursive: true, force: true });
  runQuietly(node, [installed('electron-vite', 'bin', 'electron-vite.js'), 'build']);
  writeFileSync(record, state);
}
