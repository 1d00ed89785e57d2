import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, jsonLines, runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writeChips } from '../support/image-writers.ts';

test('import, train, add a class, approve, hand over and roll back', async () => {
  const root = scratchFolder();
  const project = ['--project', join(root, 'new folder', 'p.trihedral')];
  // Not in the order of their names, which a class's place in a model must not depend on.
  const names = ['Zeta', 'Beta', 'A320/321'];
  for (const target of [0, 1]) {
    writeChips(join(root, 'base', 'train', names[target], 'serial 7'), generatedChips(target, 20));
    writeChips(join(root, 'base', 'test', names[target]), generatedChips(target, 5, { seed: 2 }));
  }
  expect(await cliJson('import', join(root, 'base'), ...project)).toMatchObject([
    { imported: 50, duplicates: 0, rejected: [] },
  ]);
  expect(await cliJson('update', '--approve', ...project)).toMatchObject([
    { version: 1, state: 'live', classes: ['Beta', 'Zeta'] },
  ]);

  await cliJson('import', writeChips(join(root, 'third'), generatedChips(2, 25)), '--label', names[2], ...project);
  const labels = (await cliJson('labels', ...project)).filter(({ label }) => label === names[2]);
  expect(labels[0]).toMatchObject({ source: join(root, 'third', '0.png'), box: [0, 0, 64, 64] });
  expect(labels.filter(({ role }) => role === 'test')).toHaveLength(5);

  const update = await runCli('update', ...project);
  expect(update.stdout).toMatch(/named rightly +100.0% +15\/15/);
  expect(update.stderr).not.toMatch(/out of date/);
  await cliJson('approve', '--by', 'night shift', '--reason', 'all is well', ...project);
  const file = join(root, 'm.trimodel');
  await cliJson('export-model', '--out', file, ...project);
  const chip = join(root, 'third', '0.png');
  expect((await runCli('export-model', '--out', chip, ...project)).stderr).toMatch(/exists.*--overwrite/);
  await cliJson('export-model', '--out', file, ...project);
  await cliJson('rollback', ...project);
  expect(await cliJson('models', ...project)).toMatchObject([
    { version: 1, state: 'live' },
    { version: 2, state: 'retired', decision: { by: 'night shift', reason: 'all is well' } },
  ]);

  const probes = writeChips(join(root, 'probes'), [...generatedChips(2, 1, { seed: 5 }), ...generatedChips(null, 1)]);
  const [byFile, ground] = await cliJson('classify', probes, '--model', file);
  expect([byFile.best, ground.label]).toEqual([names[2], null]);
  expect(byFile.known).toBeGreaterThan(ground.known);
  expect((await cliJson('classify', probes, ...project))[0].best).not.toBe(names[2]);
});

test('each bad file is named with its cause, the rest import, and a duplicate stays on one side', async () => {
  const root = scratchFolder();
  const project = ['--project', join(scratchFolder(), 'p.trihedral')];
  const good = writeChips(join(root, 'A'), generatedChips(0, 3));
  mkdirSync(join(root, 'B'));
  copyFileSync(join(good, '0.png'), join(root, 'B', 'copy.png'));
  writeFileSync(join(good, 'cut.png'), readFileSync(join(good, '1.png')).subarray(0, 900));
  writeFileSync(join(good, 'empty.jpg'), '');
  writeFileSync(join(good, 'report.png'), '%PDF-1.7 and so on');

  const { status, stdout, stderr } = await runCli(
    'import',
    root,
    join(root, 'absent'),
    '--role',
    'train',
    '--json',
    ...project,
  );
  const [{ rejected, ...counts }] = jsonLines(stdout);
  expect(status).toBe(1);
  expect(counts).toMatchObject({ imported: 3, duplicates: 1, conflicts: [{ path: join(root, 'B', 'copy.png') }] });
  expect(Object.fromEntries(rejected.map(({ path, reason }) => [basename(path), reason]))).toEqual({
    absent: expect.stringMatching(/no such|not exist/i),
    'cut.png': expect.stringMatching(/truncated/),
    'empty.jpg': expect.stringMatching(/empty/),
    'report.png': expect.stringMatching(/PDF/),
  });
  expect(stderr).toContain('cut.png');

  expect(await cliJson('import', join(good, '0.png'), '--role', 'test', ...project)).toMatchObject([
    { imported: 0, duplicates: 1 },
  ]);
  expect((await cliJson('labels', ...project)).map(({ label, role }) => label + role)).toEqual(Array(3).fill('Atrain'));
});

test.each([
  [['models', '--project', 'absent.trihedral'], /no project at/],
  [['classify', '.'], /--project or --model/],
  [['classify', '.', '--model', 'absent.trimodel'], /absent.trimodel: no such file/],
  [['import', '.', '--project', 'p', '--depression', '95'], /between 0 and 90/],
  [['import', '.', '--project', 'p', '--spacing', '0,2'], /such as 0.2/],
])('%j fails with one clear message', async (args, message) => {
  const { status, stdout, stderr } = await runCli(...args, '--json');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
});
