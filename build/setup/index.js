import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build, hasBuild } from './bundle.js';
import { hasNode, hasPackages, installNode, installPackages } from './packages.js';
import { root, say } from './shell.js';
import { hasTensorFlow, installTensorFlow } from './tensorflow.js';

const lockFile = join(root, '.setup-lock');
const tensorflowFailure = join(root, 'out', 'tensorflow-failed');

/** @param {number} pid */
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Commands that start together, as under a job scheduler, must not install over each other. */
async function takeLock() {
  for (;;) {
    try {
      return writeFileSync(lockFile, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') {
        throw new Error(`Set-up cannot write to ${root}. Run \`trihedral doctor\` once as the user who installed it.`, {
          cause: error,
        });
      }
    }
    await sleep(200);
    const holder = existsSync(lockFile) && Number(readFileSync(lockFile, 'utf8'));
    if (holder !== false && !(holder > 0 && isRunning(holder))) rmSync(lockFile, { force: true });
  }
}

/** Viewing and labelling work without TensorFlow, so its failure need not stop them. */
function tryTensorFlow() {
  try {
    installTensorFlow();
  } catch (error) {
    mkdirSync(dirname(tensorflowFailure), { recursive: true });
    writeFileSync(tensorflowFailure, '');
    say(
      `${/** @type {Error} */ (error).message}\nTensorFlow is not set up, so nothing can be learned or recognised. See docs/setup.md.`,
    );
  }
}

/**
 * Does whatever is still missing, and exits with the cause if it cannot.
 * @param {'required' | 'wanted' | 'tried once' | 'not needed'} tensorflow
 */
export async function setUp(tensorflow) {
  const isTensorFlowSettled = () =>
    tensorflow === 'not needed' || hasTensorFlow() || (tensorflow === 'tried once' && existsSync(tensorflowFailure));
  const steps = [
    { isDone: hasPackages, run: installPackages },
    { isDone: hasNode, run: installNode },
    { isDone: isTensorFlowSettled, run: tensorflow === 'required' ? installTensorFlow : tryTensorFlow },
    { isDone: hasBuild, run: build },
  ];
  if (steps.every(({ isDone }) => isDone())) return;
  try {
    await takeLock();
    try {
      for (const { isDone, run } of steps) if (!isDone()) run();
    } finally {
      rmSync(lockFile, { force: true });
    }
  } catch (error) {
    say(/** @type {Error} */ (error).message);
    process.exit(1);
  }
}
