// The npm packages, and a Node that is new enough.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed, onWindows, root, runQuietly, say } from './shell.js';

const OLDEST_NODE = 24;
export const TFJS = '@tensorflow/tfjs-node-gpu';

const hasSuitableNode = Number(process.versions.node.split('.')[0]) >= OLDEST_NODE;

/** The Node that runs the app: this one if it is new enough, or else one from npm. */
export const node = hasSuitableNode ? process.execPath : installed('node', 'bin', onWindows ? 'node.exe' : 'node');

/** A checkout has this file. A copy that npm installed does not. */
const lockFile = join(root, 'package-lock.json');

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** @param {string} path
 * @returns {Record<string, { version: string, optional?: boolean }>} */
const packagesIn = (path) => (existsSync(path) ? readJson(path).packages : {});

/** @param {string[]} args */
export function npm(args, folder = root) {
  runQuietly('npm', ['--prefix=.', ...args], { cwd: folder, shell: onWindows });
}

export function hasPackages() {
  // npm leaves out the tools of a package that it installs, and drops TensorFlow's wherever its script fails.
  if (
    ![TFJS, ...Object.keys(readJson(join(root, 'package.json')).devDependencies)].every((name) =>
      existsSync(installed(name)),
    )
  )
    return false;
  const present = packagesIn(installed('.package-lock.json'));
  return Object.entries(packagesIn(lockFile)).every(
    ([path, { version, optional }]) => path === '' || optional || present[path]?.version === version,
  );
}

/** No package's own script is run: that of TensorFlow needs the internet, and the rest ship their binaries. */
export function installPackages() {
  say('Installing packages');
  npm([existsSync(lockFile) ? 'ci' : 'install', '--ignore-scripts', '--include=dev', '--include=optional']);
}

export function hasNode() {
  return existsSync(node);
}

export function installNode() {
  say(`Installing Node ${OLDEST_NODE} for Trihedral alone, since Node ${process.versions.node} is too old`);
  npm(['rebuild', 'node', '--ignore-scripts=false']);
  if (!hasNode())
    throw new Error(`Trihedral needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
}
