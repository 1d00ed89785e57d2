// The launcher, the installers' settings and the doctor's advice.
import { validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { commandLine } from '../../build/setup/bundle.js';
import { sandboxFor } from '../../build/setup/electron.js';
import { root } from '../../build/setup/shell.js';
import { remediesFor } from '../../src-main/workflows/system/remedies.ts';
import { scratchFolder } from '../support/data.ts';

const onLinux = process.platform === 'linux';
afterEach(() => vi.unstubAllEnvs());

describe.runIf(onLinux && existsSync(new URL(commandLine)))('a launcher that has to start another Node', () => {
  async function launch() {
    const shell = JSON.stringify(pathToFileURL(join(root, 'build', 'setup', 'shell.js')));
    const script = `process.exitCode = await (await import(${shell})).runCommandLine(process.execPath, ['serve', '--json'])`;
    const launcher = spawn(process.execPath, ['--input-type=module', '--eval', script]);
    await once(createInterface(launcher.stdout), 'line');
    return { launcher, child: Number(readFileSync(`/proc/${launcher.pid}/task/${launcher.pid}/children`, 'utf8')) };
  }

  test('takes its child along when it is killed', async () => {
    const { launcher } = await launch();
    launcher.kill('SIGKILL');
    // The child shares the pipes, which close only when it too has gone.
    expect(await once(launcher, 'close')).toEqual([null, 'SIGKILL']);
  }, 20_000);

  test('says so when its child is killed', async () => {
    const { launcher, child } = await launch();
    process.kill(child, 'SIGKILL');
    const [message, [status]] = await Promise.all([text(launcher.stderr), once(launcher, 'close')]);
    expect([status, message]).toEqual([137, expect.stringContaining('Stopped by SIGKILL')]);
  });

  test('ends when its child has finished', async () => {
    const { launcher } = await launch();
    launcher.kill('SIGTERM');
    expect(await once(launcher, 'close')).toEqual([0, null]);
  });
});

test.runIf(onLinux).each([
  ['allows user namespaces', 0, []],
  ['forbids them, as Ubuntu 24.04 does', 1, ['--no-sandbox']],
])('Electron can start on a system that %s', (_, status, switches) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'unshare'), `#!/bin/sh\nexit ${status}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  const found = sandboxFor(join(folder, 'electron'), { user: 1000 });
  expect(found.switches).toEqual(switches);
  expect(found.notice?.includes('chmod 4755')).toBe(status === 0 ? undefined : true);
  expect(sandboxFor(join(folder, 'electron'), { platform: 'win32' }).switches).toEqual([]);
});

test("the installers' settings are ones that electron-builder takes", async () => {
  const settings = parse(readFileSync(join(root, 'build', 'electron-builder.yml'), 'utf8'));
  await expect(validateConfiguration(settings, { isEnabled: false })).resolves.toBeUndefined();
  await expect(validateConfiguration({ ...settings, linux: { targets: [] } }, { isEnabled: false })).rejects.toThrow();
});

test('the doctor advises only what that system and that copy have', () => {
  const advice = (platform, isFromInstaller) => Object.values(remediesFor(platform, isFromInstaller)).join(' ');
  for (const platform of ['linux', 'darwin', 'win32'])
    expect(advice(platform, true)).not.toMatch(/trihedral doctor|TRIHEDRAL_|micromamba/);
  expect(advice('win32', false)).toMatch(/Python 3.*Visual Studio/);
  expect(advice('win32', false)).not.toMatch(/micromamba/);
  expect(advice('darwin', false)).not.toMatch(/NVIDIA/);
});
