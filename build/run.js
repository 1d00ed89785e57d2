// The npm scripts. Each sets up what it needs, so that it works on a fresh clone.
import { delimiter, dirname } from 'node:path';
import { ensureBrowser } from './setup/browser.js';
import { compileCache } from './setup/bundle.js';
import { node } from './setup/packages.js';
import { findElectron } from './setup/electron.js';
import { setUp } from './setup/index.js';
import { installed, root, runAttached, runCommandLine, say, statusAfter } from './setup/shell.js';

const [task, ...args] = process.argv.slice(2);
const env = { ...process.env, PATH: [dirname(node), process.env.PATH].join(delimiter), TRIHEDRAL_BUILT: '1' };

/** Runs Node programs in turn, until one fails.
 * @param {...string[]} programs */
async function runAll(...programs) {
  for (const program of programs) {
    const status = await runAttached(node, program, { cwd: root, env });
    if (status !== 0) return status;
  }
  return 0;
}

async function start() {
  const cwd = process.env.INIT_CWD;
  process.env.NODE_COMPILE_CACHE ??= compileCache;
  const electron = findElectron({ download: true });
  if ('path' in electron) {
    if (electron.notice) say(electron.notice);
    // An editor's terminal may have set this, with which Electron would open no window.
    delete process.env.ELECTRON_RUN_AS_NODE;
    const status = await runAttached(electron.path, [root, ...electron.switches, ...args], { cwd });
    if ([0, statusAfter('SIGINT'), statusAfter('SIGTERM'), statusAfter('SIGKILL')].includes(status)) return status;
    say(`Electron stopped with status ${status}, so the app is served to a browser instead.`);
  } else {
    say(`${electron.obstacle}, so the app is served to a browser instead.`);
  }
  const project = args.length === 1 && !args[0].startsWith('-') ? ['--project'] : [];
  return runCommandLine(node, ['serve', ...project, ...args], cwd);
}

function dev() {
  const electron = findElectron({ download: true });
  const sandbox = 'path' in electron && electron.switches.length > 0 ? ['--noSandbox'] : [];
  return runAll([installed('electron-vite', 'bin', 'electron-vite.js'), 'dev', ...sandbox, ...args]);
}

/** @type {Record<string, () => Promise<number>>} */
const tasks = {
  start,
  setup: () => runAll(),
  package: () => runAll(['build/package.js', ...args]),
  dev,
  bench: () => (ensureBrowser(), runAll(['test/bench/main.ts', ...args])),
  test: () => (
    ensureBrowser(),
    runAll([installed('vitest', 'vitest.mjs'), 'run'], [installed('playwright', 'cli.js'), 'test'])
  ),
  check: () =>
    runAll(
      [installed('prettier', 'bin', 'prettier.cjs'), '--check', '.'],
      [installed('eslint', 'bin', 'eslint.js'), '--max-warnings', '0', '.'],
      [installed('typescript', 'bin', 'tsc')],
      [
        installed('svelte-check', 'bin', 'svelte-check'),
        '--tsconfig',
        'src-renderer/tsconfig.json',
        '--fail-on-warnings',
      ],
    ),
};

await setUp(task === 'start' ? 'wanted' : ['check', 'package'].includes(task) ? 'not needed' : 'required');
process.exitCode = await tasks[task]();
