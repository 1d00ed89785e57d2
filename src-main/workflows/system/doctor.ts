import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Finding } from '../../../src-preload/contract/app.ts';
import { messageOf } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import { logPath } from '../../log.ts';
import { isFromInstaller } from '../../program.ts';
import { remediesFor } from './remedies.ts';

async function tensorflowFindings(compute: Compute): Promise<Finding[]> {
  const remedies = remediesFor(process.platform, isFromInstaller());
  try {
    const device = await compute.run('device', undefined);
    const [kind, library] = device.split(', ');
    const gpu: Finding =
      kind === 'GPU'
        ? { name: 'GPU', state: 'found', detail: 'in use' }
        : { name: 'GPU', state: 'optional', detail: 'none in use, and none is needed', remedy: remedies.gpu };
    return [{ name: 'libtensorflow', state: 'found', detail: library }, gpu];
  } catch (error) {
    const remedy = `Viewing and labelling work without it. To learn and recognise, ${remedies.tensorflow}`;
    return [{ name: 'libtensorflow', state: 'missing', detail: messageOf(error), remedy }];
  }
}

function hasElectronBinary(): boolean {
  try {
    return existsSync(join(dirname(createRequire(import.meta.url).resolve('electron')), 'path.txt'));
  } catch {
    return false;
  }
}

function electronFinding(): Finding {
  const running = process.versions.electron as string | undefined;
  if (running || hasElectronBinary()) return { name: 'Electron', state: 'found', detail: running ?? 'installed' };
  const remedy =
    '`npm start` in a checkout downloads it where there is a display and a network. `trihedral serve` gives the same app in a browser.';
  return { name: 'Electron', state: 'optional', detail: 'not installed', remedy };
}

/** What this machine has, and how to mend what it lacks. */
export async function examine(compute: Compute): Promise<Finding[]> {
  const node: Finding = {
    name: 'Node',
    state: 'found',
    detail: `${process.versions.node} on ${process.platform} ${process.arch}`,
  };
  const log: Finding = { name: 'Log', state: 'found', detail: existsSync(logPath()) ? logPath() : 'nothing is logged' };
  return [node, ...(await tensorflowFindings(compute)), electronFinding(), log];
}
