// What a checkout needs before it can run: packages, a suitable Node, and a build of the source.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed, onWindows, root, runQuietly, say } from './shell.js';

const OLDEST_NODE = 24;

const BUILD_INPUTS = ['src-main', 'src-preload', 'src-renderer', 'resources'];
const buildRecord = join(root, 'out', 'sources.txt');

const hasSuitableNode = Number(process.versions.node.split('.')[0]) >= OLDEST_NODE;
const ownNode = installed('node', 'bin', onWindows ? 'node.exe' : 'node');

/** The Node that runs the app: this one if it is new enough, or else the one that came with the packages. */
export const node = hasSuitableNode ? process.execPath : ownNode;

/** @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>} */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

export function hasPackages() {
  const present = packagesIn(installed('.package-lock.json'));
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || present[path]?.version === version,
  );
}

/** @param {string[]} args */
function npm(args) {
  runQuietly('npm', args, { shell: onWindows });
}

export function installPackages() {
  say('Installing packages');
  // No package's own script is run: that of TensorFlow needs the internet, and the rest ship their binaries.
  npm(['ci', '--ignore-scripts', '--include=dev']);
}

export function hasNode() {
  return existsSync(node);
}

export function installNode() {
  say(`Installing Node ${OLDEST_NODE} for this checkout, since Node ${process.versions.node} is too old`);
  npm(['rebuild', 'node', '--ignore-scripts=false']);
  if (!hasNode())
    throw new Error(`Trihedral needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
}

function sourceState() {
  const hash = createHash('sha256');
  const inFolders = BUILD_INPUTS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  for (const path of ['package-lock.json', 'electron.vite.config.ts', ...inFolders]) {
    hash.update(`${path} ${statSync(join(root, path)).mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function hasBuild() {
  return existsSync(buildRecord) && readFileSync(buildRecord, 'utf8') === sourceState();
}

export function build() {
  say('Building the app');
  const state = sourceState();
  runQuietly(node, [installed('electron-vite', 'bin', 'electron-vite.js'), 'build']);
  writeFileSync(buildRecord, state);
}
