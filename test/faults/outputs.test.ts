// What commands leave behind when their output cannot go where it was sent.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { userMessageOf } from '../../src-main/errors.ts';
import { logPath } from '../../src-main/log.ts';
import { saveFile, saveFolder } from '../../src-main/save-file.ts';
import { Project } from '../../src-main/store/project.ts';
import { exportModel } from '../../src-main/workflows/models/hand-over.ts';
import { cliEntry, cliJson, runCli, startCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';
import { newProject } from '../support/projects.ts';

const onLinux = process.platform === 'linux';
const chips = writeChips(scratchFolder(), generatedChips(0, 6));
const chip = join(chips, readdirSync(chips)[0]);
const project = join(scratchFolder(), 'p.trihedral');

beforeAll(async () => {
  await cliJson('import', chips, '--label', 'A', '-p', project);
  await cliJson('update', '-p', project, '--method', 'dictionary', '--approve');
});

/** Runs a command from a shell script, in which it is "$@". */
const inShell = (script: string, ...args: string[]) =>
  spawnSync('sh', ['-c', script, 'sh', process.execPath, cliEntry, ...args], { encoding: 'utf8' });

test.each([['export-labels', '-f', 'csv'], ['export-model']])(
  '%s replaces neither another project nor a source image, even with --overwrite',
  async (...command) => {
    using other = newProject();
    for (const [path, cause] of [
      [other.path, /is a project/],
      [chip, /is a source image/],
    ]) {
      const before = readFileSync(path);
      const { status, stderr } = await runCli(...command, '-p', project, '-o', path, '--overwrite');
      expect([status, stderr, readFileSync(path).equals(before)]).toEqual([1, expect.stringMatching(cause), true]);
    }
  },
);

test('nothing but the guarded path writes where the analyst says', () => {
  const source = join(import.meta.dirname, '..', '..', 'src-main');
  const writers = ['hosts', 'workflows']
    .flatMap((folder) => readdirSync(join(source, folder), { recursive: true, withFileTypes: true }))
    .filter(
      (file) =>
        file.isFile() &&
        /\b(writeFile\w*|createWriteStream|copyFile\w*)\b/.test(readFileSync(join(file.parentPath, file.name), 'utf8')),
    );
  // The demo's own scenes, the inside of a folder that `saveFolder` has made, and the list of recent projects.
  expect(writers.map(({ name }) => name).sort()).toEqual(['demo.ts', 'export-labels.ts', 'files.ts']);
});

test('a folder is not taken for a file, nor a file for a folder', async () => {
  await expect(saveFile(chips, 'text')).rejects.toThrow(/is a folder/);
  await expect(saveFile(join(chip, 'under.csv'), 'text')).rejects.toThrow(/is a file, not a folder/);
  await expect(saveFolder(chips, async () => {})).rejects.toThrow(/not an empty folder/);
});

test('what a killed export leaves is in plain sight, and goes with the next', async () => {
  const [folder, module] = [scratchFolder(), import.meta.resolve('../../src-main/save-file.ts')];
  const path = join(folder, 'set');
  const script = `(await import('${module}')).saveFolder(process.argv[1], async () => process.kill(process.pid, 'SIGKILL'))`;
  const { pid } = spawnSync(process.execPath, ['--input-type=module', '--eval', script, path]);
  expect(readdirSync(folder)).toEqual([`set.unfinished-${pid}`]);
  mkdirSync(join(folder, 'set.unfinished-notes'));
  await saveFolder(path, async (aside) => writeFileSync(join(aside, 'one.txt'), ''));
  expect([readdirSync(folder), readdirSync(path)]).toEqual([['set', 'set.unfinished-notes'], ['one.txt']]);
});

test('a reader that stops listening does not keep the file from being saved', async () => {
  const out = join(scratchFolder(), 'found.csv');
  const child = startCli(['detect', chips, '-o', out, '--json']);
  child.stdout.destroy();
  const [message, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect([status, message]).toEqual([0, '']);
  expect(readFileSync(out, 'utf8').trim().split('\n').length).toBeGreaterThan(1);
});

test('a project that cannot be changed still gives its model', async () => {
  using readOnly = new Project(project, { readOnly: true });
  const path = join(scratchFolder(), 'm.trimodel');
  expect((await exportModel(readOnly, 1, path)).warning).toMatch(/not in the project's history.*read-only/);
  expect(existsSync(path)).toBe(true);
});

test('importing a path that is not there makes no project', async () => {
  const folder = scratchFolder();
  const { status, stderr } = await runCli('import', join(folder, 'typo'), '-p', join(folder, 'new', 'p.trihedral'));
  expect([status, stderr, readdirSync(folder)]).toEqual([1, expect.stringMatching(/typo: no such file/), []]);
});

describe.runIf(onLinux)('with no room to write', () => {
  test.each(['export-labels -f yolo', 'export-labels -f folders', 'export-model', 'backup'])(
    '%s names its output, and leaves nothing',
    (command) => {
      const folder = scratchFolder();
      const { status, stderr } = inShell(
        'ulimit -f 1; exec "$@"',
        ...command.split(' '),
        '-p',
        project,
        '-o',
        join(folder, 'out'),
      );
      expect([status, readdirSync(folder)]).toEqual([1, []]);
      expect(stderr).toMatch(new RegExp(`^${folder}/out\\S* cannot be written[^\\n]*\\n$`));
    },
  );

  test('printing fails in one sentence', () => {
    const { status, stderr } = inShell('exec "$@" > /dev/full', 'labels', '-p', project);
    expect([status, stderr]).toEqual([1, 'The results cannot be printed: no space left on device.\n']);
  });

  test('a copy blames where it goes', () => {
    const full = Object.assign(new Error(), {
      syscall: 'copyfile',
      code: 'ENOSPC',
      errno: -28,
      path: 'a.tif',
      dest: 'b.tif',
    });
    expect(userMessageOf(full)).toBe('b.tif cannot be written: no space left on device.');
  });
});

test("a fault of the program's own is not blamed on the file, and is logged", async () => {
  vi.resetModules();
  vi.doMock('../../src-main/imagery/scale.ts', () => ({ scaleOf: () => ({}).estimate() }));
  const { openRaster } = await import('../../src-main/imagery/open.ts');
  const { reason } = await openRaster(chip).catch((error) => error);
  expect(reason).toMatch(/^Trihedral ran into a fault of its own/);
  expect(reason).toContain(logPath());
  expect(readFileSync(logPath(), 'utf8')).toMatch(/TypeError: .*estimate is not a function\n\s+at /);
});
