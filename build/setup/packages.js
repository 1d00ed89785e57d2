// The npm packages, and a Node that is new enough.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed, isCheckout, lateInstalls, onWindows, root, runQuietly, say } from './shell.js';

const OLDEST_NODE = 24;
export const TFJS = '@tensorflow/tfjs-node-gpu';

const hasSuitableNode = Number(process.versions.node.split('.')[0]) >= OLDEST_NODE;

/** The Node that runs the app: this one if it is new enough, or else one from npm. */
export const node = hasSuitableNode
  ? process.execPath
  : join(isCheckout ? root : lateInstalls, 'node_modules', 'node', 'bin', onWindows ? 'node.exe' : 'node');

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>} */
const packagesIn = (lockFile) => (existsSync(lockFile) ? readJson(lockFile).packages : {});

/** Settings that an outer npm passes down, such as `--global`, must not steer this one.
 * @param {string[]} args */
export function npm(args, folder = isCheckout ? root : lateInstalls) {
  const env = { ...process.env, npm_config_prefix: undefined, npm_config_location: undefined };
  runQuietly('npm', ['--global=false', '--dry-run=false', '--prefix=.', ...args], {
    cwd: folder,
    env,
    shell: onWindows,
  });
}

/** npm drops TensorFlow's package wherever its script fails, as it does with no internet. */
export function hasPackages() {
  if (!existsSync(installed(TFJS))) return false;
  if (!isCheckout) return true;
  const present = packagesIn(installed('.package-lock.json'));
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || present[path]?.version === version,
  );
}

/** No package's own script is run: that of TensorFlow needs the internet, and the rest ship their binaries. */
export function installPackages() {
  say('Installing packages');
  if (isCheckout) npm(['ci', '--ignore-scripts', '--include=dev', '--include=optional']);
  else
    npm(['install', '--ignore-scripts', `${TFJS}@${readJson(join(root, 'package.json')).optionalDependencies[TFJS]}`]);
}

export function hasNode() {
  return existsSync(node);
}

export function installNode() {
  say(`Installing Node ${OLDEST_NODE} for Trihedral alone, since Node ${process.versions.node} is too old`);
  if (!isCheckout) npm(['install', '--ignore-scripts', `node@${OLDEST_NODE}`]);
  npm(['rebuild', 'node', '--ignore-scripts=false']);
  if (!hasNode())
    throw new Error(`Trihedral needs Node ${OLDEST_NODE} or later, and this is Node ${process.versions.node}.`);
}
