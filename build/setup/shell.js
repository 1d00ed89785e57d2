// Set-up is plain JavaScript with no dependencies: it runs on any Node, before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const onWindows = process.platform === 'win32';

/** Standard output is kept for results, so set-up speaks on standard error.
 * @param {string} message */
export function say(message) {
  process.stderr.write(`trihedral: ${message}\n`);
}

/** Runs a step of set-up, and shows its output only if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options] */
export function runQuietly(command, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, maxBuffer: Infinity, ...options });
  if (status === 0) return;
  const output = error?.message ?? `${String(stdout)}${String(stderr)}`.trim().split('\n').slice(-20).join('\n');
  throw new Error(`\`${[command, ...args].join(' ')}\` failed:\n${output}`);
}

/** The first of these programs that is on PATH.
 * @param {string[]} names */
export function findProgram(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, onWindows ? `${name}.exe` : name)))
    .find(existsSync);
}

/** A place in an installed package.
 * @param {...string} parts */
export function installed(...parts) {
  return join(root, 'node_modules', ...parts);
}

/** Runs a program on this terminal, passes signals on to it, and resolves to its exit status, as a shell gives it.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} */
export async function runAttached(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [status, signal] = /** @type {[number, null] | [null, NodeJS.Signals]} */ (await once(child, 'exit'));
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  if (signal === null) return status;
  if (signal !== 'SIGINT') {
    say(`Stopped by ${signal}${signal === 'SIGKILL' ? ', which the system also sends when memory runs out' : ''}.`);
  }
  return statusAfter(signal);
}

/** @param {NodeJS.Signals} signal */
export const statusAfter = (signal) => 128 + constants.signals[signal];

/** Runs the command line on another Node, in a process that cannot outlive this one.
 * @param {string} node
 * @param {string[]} args
 * @param {string} [cwd] */
export function runCommandLine(node, args, cwd) {
  return runAttached(node, [join(root, 'build', 'child.js'), ...args], {
    cwd,
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
}
