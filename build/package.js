// Makes this system's installers in dist/, with all that an analyst's machine would otherwise have to fetch or compile.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { npm, TFJS } from './setup/packages.js';
import { installed, root, runAttached, say } from './setup/shell.js';
import { installOwnLibrary } from './setup/tensorflow.js';

// A copy of its own, so that the checkout keeps whatever libtensorflow its developer chose.
const stage = join(root, 'dist', 'stage');
rmSync(stage, { recursive: true, force: true });
mkdirSync(stage, { recursive: true });
for (const path of ['package.json', 'package-lock.json', 'out', 'resources', 'docs', 'build']) {
  cpSync(join(root, path), join(stage, path), { recursive: true });
}
say('Installing the packages that ship');
npm(['ci', '--ignore-scripts', '--omit=dev'], stage);
installOwnLibrary(join(stage, 'node_modules', TFJS), { cpuOnly: true });

say('Making the installers');
const { version } = (await import('electron/package.json', { with: { type: 'json' } })).default;
const settings = [
  '--config',
  'build/electron-builder.yml',
  `--config.electronVersion=${version}`,
  '--publish',
  'never',
];
const builder = [installed('electron-builder', 'cli.js'), ...settings, ...process.argv.slice(2)];
process.exitCode = await runAttached(process.execPath, builder, { cwd: stage });
