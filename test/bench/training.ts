import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { median, range } from 'd3-array';
import { tensorflowEnvironment } from '../../src-main/tensor/environment.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { runPeer, type BenchContext, type Benchmark } from './benchmark.ts';
import { measured } from './measure.ts';

const BASE = ['2S1', 'BMP2', 'BRDM_2', 'BTR_60'];
const ADDED = 'D7';

/** The two sides take turns, so that a change in the machine's load touches both. */
const ROUNDS = 3;

function timeResNet({ peers, report }: BenchContext) {
  const env = { ...process.env, ...tensorflowEnvironment() };
  const script = join(import.meta.dirname, 'resnet.ts');
  const rounds = range(ROUNDS).map(() => ({
    ours: JSON.parse(execFileSync(process.execPath, [script], { encoding: 'utf8', env })),
    peer: peers.resnet && runPeer(peers.resnet),
  }));
  for (const [name, field, goal] of [
    ['ResNet-18 training', 'trainChipsPerSecond', 'at least 0.9, target 1.2'],
    ['ResNet-18 inference', 'inferChipsPerSecond'],
  ]) {
    const ours = median(rounds, (round) => round.ours[field] as number)!;
    report({ name, value: ours, unit: 'chips/s' });
    if (!peers.resnet) continue;
    const peer = median(rounds, (round) => round.peer[field] as number)!;
    report({ name: `${name} in PyTorch`, value: peer, unit: 'chips/s' });
    report({ name: `${name} against PyTorch`, value: ours / peer, unit: 'times', goal });
  }
}

/** The base of the MPFR paper's setting A, and an update by one of its largest classes, as a user runs them. */
async function timeCompact({ report }: BenchContext) {
  const folder = scratchFolder();
  const project = ['--project', join(folder, 'training.trihedral')];
  for (const [name, classes, goal] of [
    ['compact, base training on four classes', BASE, 'under 90'],
    ['compact, an update by one class', [ADDED], 'under 3'],
  ] as const) {
    for (const label of classes) {
      await cliJson('import', dataPath('mstar-soc', 'train', label), '--label', label, '--role', 'train', ...project);
      await cliJson('import', dataPath('mstar-soc', 'test', label), '--label', label, '--role', 'test', ...project);
    }
    const { seconds, printed } = await measured('update', '--method', 'mpfr', '--approve', ...project);
    report({ name, value: printed[0].learnSeconds, unit: 's', goal });
    report({ name: `${name}, whole command`, value: seconds, unit: 's' });
  }
  rmSync(folder, { recursive: true });
}

const training: Benchmark = async (context) => {
  timeResNet(context);
  await timeCompact(context);
};

export default training;
