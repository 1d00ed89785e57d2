import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderNamesOf } from '../../../src-main/imagery/datasets/class-folders.ts';
import { listFiles } from '../../../src-main/imagery/datasets/walk.ts';
import { ClassName } from '../../../src-preload/shared/terms.ts';
import { planOf, treeOf } from './tree.ts';

const filesAt = (paths) => treeOf(Object.fromEntries(paths.map((path) => [path, 'text'])));

test.each([
  ['classes at any depth', '.', { 'T72/SN_132/a.png': 'T72 -', '2S1/b.png': '2S1 -', 'c.png': '- -' }],
  [
    'roles in any case',
    '.',
    { 'TRAIN/T72/a.png': 'T72 train', 'Test/T72/b.png': 'T72 test', 'val/D7/c.png': 'D7 test' },
  ],
  ['roles inside classes', '.', { 'T72/train/SN_132/a.png': 'T72 train', 'D7/test/x/b.png': 'D7 test' }],
  ['one class with roles inside', '.', { 'T72/train/a.png': 'T72 train', 'T72/test/b.png': 'T72 test' }],
  ['a role folder that is given', 'test', { 'test/T72/a.png': 'T72 test', 'test/b.png': '- test' }],
  ['an unpacked archive', '.', { 'set/train/T72/a.png': 'T72 train', 'set/test/D7/b.png': 'D7 test' }],
  [
    'the MSTAR discs',
    '.',
    {
      'TARGETS/TRAIN/17_DEG/BMP2/SN_9563/a.000': 'BMP2 train',
      'TARGETS/TEST/15_DEG/COL1/SCENE1/2S1/b.000': '2S1 test',
    },
  ],
  ['a class called train', '.', { 'train/a.png': 'train -', 'truck/b.png': 'truck -' }],
  ['a lone folder called test above', 'test/set', { 'test/set/T72/a.png': 'T72 -' }],
  [
    'escaped and decomposed names',
    '.',
    { 'A320%2F321/a.png': 'A320/321 -', '100%/b.png': '100% -', 'e\u0301/c.png': '\u00e9 -' },
  ],
])('%s', async (_, given, expected) => {
  const { items, rejected } = await planOf(filesAt(Object.keys(expected)), [given]);
  expect(Object.fromEntries(items.map(({ path, label = '-', role = '-' }) => [path, `${label} ${role}`]))).toEqual(
    expected,
  );
  expect(rejected).toEqual([]);
});

test.each([
  ['several flat folders', 'if-flat', { 'train/T72/SN_132/a.png': 'T72 train', 'train/D7/b.png': 'D7 train' }],
  ['the halves of a split', 'if-flat', { 'x/train/a.png': '- train', 'x/test/b.png': '- test' }],
  ['one flat folder', 'if-flat', { 'x/T72/a.png': '- -' }],
  ['whole data sets', 'if-flat', { 'x/tanks/T72/a.png': 'T72 -', 'x/ships/tug/b.png': 'tug -' }],
  ['any folder, when asked', 'always', { 'x/T72/SN_132/a.png': 'T72 -' }],
])('given folders as classes: %s', async (_, when, expected) => {
  const paths = Object.keys(expected);
  const { items } = await planOf(
    filesAt(paths),
    paths.map((path) => path.split('/', 2).join('/')),
    when,
  );
  expect(Object.fromEntries(items.map(({ path, label = '-', role = '-' }) => [path, `${label} ${role}`]))).toEqual(
    expected,
  );
});

test('a folder inside one half of a split has its role', async () => {
  const { items } = await planOf(filesAt(['train/T72/a.png', 'test/T72/b.png']), ['test/T72']);
  expect(items).toEqual([{ path: 'test/T72/b.png', role: 'test' }]);
});

test('litter and sidecars are passed over, foreign files stay, and the order is natural', async () => {
  const litter = [
    '.DS_Store',
    'A/._2.png',
    '__MACOSX/A/x.png',
    'A/Thumbs.db',
    'desktop.ini',
    'A/2.png.aux.xml',
    'A/2.pgw',
    'A/2.txt',
    'A/10.xml',
  ];
  const root = filesAt([...litter, 'A/10.png', 'A/2.png', 'A/notes.txt', 'A/report.pdf']);
  const kept = ['2.png', '10.png', 'notes.txt', 'report.pdf'];
  expect(await planOf(root, ['.', 'A/2.png'])).toEqual({
    items: kept.map((name) => ({ path: `A/${name}`, label: 'A' })),
    rejected: [],
  });
  expect((await listFiles([root])).files.map((path) => basename(path))).toEqual(kept);
});

test.skipIf(process.platform === 'win32')('what cannot be walked is named, and the rest is done', async () => {
  const root = filesAt(['set/A/a.png', 'set/locked/b.png', 'elsewhere/c.png']);
  mkdirSync(join(root, 'empty'));
  symlinkSync('nowhere', join(root, 'set/A/broken.png'));
  symlinkSync('circle.png', join(root, 'set/A/circle.png'));
  symlinkSync('../..', join(root, 'set/A/loop'));
  symlinkSync('../elsewhere', join(root, 'set/B'));
  execFileSync('mkfifo', [join(root, 'set/A/pipe.png'), join(root, 'set/A/a.xml')]);
  chmodSync(join(root, 'set/locked'), 0);
  const { items, rejected } = await planOf(root, ['set', 'missing', 'empty']);
  chmodSync(join(root, 'set/locked'), 0o700);

  const unlocked = ({ path }) => !path.includes('locked');
  expect(items.filter(unlocked)).toEqual([
    { path: 'set/A/a.png', label: 'A' },
    { path: 'set/B/c.png', label: 'B' },
  ]);
  expect(Object.fromEntries(rejected.filter(unlocked).map(({ path, reason }) => [basename(path), reason]))).toEqual({
    'a.xml': expect.stringContaining('pipe'),
    'broken.png': 'it is a link to nothing',
    'circle.png': expect.stringContaining('symbolic links'),
    'pipe.png': expect.stringContaining('pipe'),
    missing: expect.stringContaining('no such file'),
    empty: 'it holds no files',
  });
  // Root may read anything.
  if (process.getuid() !== 0)
    expect(rejected).toContainEqual({ path: 'set/locked', reason: expect.stringContaining('permission') });
});

test('any class names make safe, distinct folders that are read back as those classes', async () => {
  const awkward = fc.constantFrom(
    '..',
    '.',
    'A320/321',
    'a\\b',
    'CON',
    'nul.x',
    'T72',
    't72',
    'train',
    'Test',
    '17_DEG',
    'x.aux',
    'Thumbs.db',
    '%2F',
    'end.',
  );
  const name = fc
    .oneof(awkward, fc.string({ unit: 'binary', maxLength: 8 }))
    .map((text) => ClassName.safeParse(text).data)
    .filter(Boolean);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(name, { minLength: 1, maxLength: 12, size: 'max' }), async (classes) => {
      const folders = [...folderNamesOf(classes).values()];
      expect(new Set(folders.map((folder) => folder.toLowerCase())).size).toBe(classes.length);
      for (const folder of folders) expect(folder).not.toMatch(/[<>:"/\\|?*\p{Cc}]|^\.|[. ]$|^(con|nul)\b/iu);
      const { items } = await planOf(filesAt(folders.map((folder) => `train/${folder}/a.png`)));
      expect(items.map(({ label, role }) => `${label} ${role}`).sort()).toEqual(
        classes.map((label) => `${label} train`).sort(),
      );
    }),
  );
  expect(() => folderNamesOf(['港'.repeat(100)])).toThrow('too long');
});
