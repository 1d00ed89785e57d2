// Starts the benchmarks in a process that can load TensorFlow, with settings and caches of their own.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { tensorflowEnvironment } from '../../src-main/tensor/environment.ts';
import { scratchFolder } from '../support/data.ts';

const sandbox = scratchFolder();
const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'run.ts'), ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, ...tensorflowEnvironment(), TMPDIR: sandbox, TRIHEDRAL_HOME: join(sandbox, 'home') },
});
rmSync(sandbox, { recursive: true, force: true });
process.exitCode = status ?? 1;
