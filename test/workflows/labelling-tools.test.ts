import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { mean } from 'd3-array';
import { afterAll, describe, expect, test } from 'vitest';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { WorkerPool } from '../../src-main/jobs/worker-pool.ts';
import { runImport } from '../../src-main/workflows/imports/import.ts';
import { previewImport } from '../../src-main/workflows/imports/preview.ts';
import { applyCommand } from '../../src-main/workflows/labels/commands.ts';
import { exportLabels } from '../../src-main/workflows/labels/export-labels.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { detectionWriter } from '../../src-main/workflows/scenes/export-detections.ts';
import { changeTargets } from '../../src-main/workflows/scenes/targets.ts';
import { speckledScene } from '../detection/scenes.ts';
import { treeOf } from '../imagery/datasets/tree.ts';
import { sentinelGrd } from '../imagery/products/vendors.ts';
import { dataPath, hasData, scratchFolder } from '../support/data.ts';
import { greyPng } from '../support/image-writers.ts';
import { newProject } from '../support/projects.ts';

const workers = new WorkerPool();
afterAll(() => workers.close());

const speckle = (width, height, seed) =>
  greyPng({ width, height, values: new Uint16Array(speckledScene(width, height, [], { seed }).values) });
const targetsOf = (project) => project.sceneTargets.changes(project.scenes.list()[0].id).changed;

/** Imports, and checks that the preview said what would happen. */
async function imported(project, ...paths) {
  const { groups, ...preview } = await previewImport(workers, project, { paths });
  const result = await runImport(workers, project, { paths }, UNWATCHED);
  expect(result).toMatchObject(preview);
  return { ...result, groups };
}

describe.skipIf(!hasData)('the sets of labelling tools', () => {
  const root = dataPath('formats/labelling-tools');
  const answers = hasData ? JSON.parse(readFileSync(join(root, 'expected.json'), 'utf8')) : { none: {} };

  test.each(Object.entries(answers))('%s', async (name, { labels }) => {
    using project = newProject();
    const folder = join(root, name);
    const { rejected, duplicates } = await imported(project, folder);
    expect([rejected, duplicates]).toEqual([[], 0]);
    const found = project.chips.labelled().map(({ id, source, box, ...chip }) => {
      const { width, height, values } = project.chips.read(id);
      const middleRow = values.subarray(width * (height >> 1), width * ((height >> 1) + 1));
      const bright = mean(middleRow.subarray(width / 2 - 25, width / 2 + 25)) > 2 * mean(values);
      return { ...chip, source: relative(folder, source), box: box.map(Math.round), bright };
    });
    expect(found).toMatchObject(labels);
  });
});

test('what cannot be a chip is named, and the preview agrees with the result', async () => {
  using project = newProject();
  const flat = (side) => greyPng({ width: side, height: side, values: new Uint8Array(side * side).fill(9) });
  const root = treeOf({
    ...{ 'T72/a.png': speckle(64, 64, 1), 'T72/copy.png': speckle(64, 64, 1), 'T72/wide.png': speckle(1100, 40, 2) },
    ...{ 'T72/blank.png': flat(64), 'T72/dot.png': flat(1), 'T72/cut.png': speckle(64, 64, 3).subarray(0, 99) },
    ...{ 'port/a.png': flat(200), 'port/a.txt': '0 0.5 0.5 0.1 0.1', 'loose.png': speckle(600, 40, 4) },
    ...Object.fromEntries(Object.entries(sentinelGrd()).map(([path, bytes]) => [`a.SAFE/${path}`, bytes])),
  });
  const { rejected, groups, ...counts } = await imported(project, root);
  expect(Object.fromEntries(rejected.map(({ path, reason }) => [relative(root, path), reason]))).toEqual({
    'T72/blank.png': expect.stringContaining('blank'),
    'T72/cut.png': expect.stringContaining('truncated'),
    'T72/dot.png': expect.stringContaining('too small'),
    'T72/wide.png': expect.stringContaining('without its label'),
    'port/a.png': expect.stringContaining('where the image is blank'),
  });
  expect([counts, groups]).toMatchObject([{ imported: 5, duplicates: 1, scenes: 4 }, [{ label: 'T72', files: 1 }]]);
  expect(await imported(project, root)).toMatchObject({ imported: 0, duplicates: 6, groups: [{ files: 0 }] });
});

test('an oriented box comes back from every format that can hold one', async () => {
  const corners = [
    [72.7, 13.9],
    [142.3, 66.1],
    [127.3, 86.1],
    [57.7, 33.9],
  ];
  using project = newProject();
  await imported(project, treeOf({ 'a.png': speckle(200, 100, 1), 'a.txt': `${corners.flat().join(' ')} ship 0` }));
  const [{ id }] = targetsOf(project);
  expect(project.chips.read(id).box.corners[0]).toEqual([expect.closeTo(-27.3), expect.closeTo(-36.1)]);
  expect(project.scenes.read([1], ['annotated'])).toEqual([{ id: 1, annotated: 1 }]);
  for (const format of ['voc', 'coco', 'yolo-obb', 'dota', 'csv', 'geojson']) {
    const path = join(scratchFolder(), /csv|json/.test(format) ? `a.${format}` : 'set');
    await exportLabels(workers, project, { format, path }, UNWATCHED);
    using other = newProject();
    expect((await imported(other, path)).rejected).toEqual([]);
    expect(targetsOf(other), format).toMatchObject([{ decision: 'labelled', corners, box: [57.7, 13.9, 142.3, 86.1] }]);
  }
});

describe('detections from elsewhere', () => {
  const LINES = ['0 0.2 0.2 0.2 0.2', '0 0.7 0.7 0.2 0.2'];
  async function projectOfDetections() {
    const [project, text] = [newProject(), LINES.map((line) => `${line} 0.31`).join('\n')];
    const root = treeOf({ 'a.png': speckle(200, 100, 1), 'a.txt': text, 'classes.txt': 'ship' });
    expect(await imported(project, root)).toMatchObject({ scenes: 1, detections: 2 });
    return { project, root };
  }

  test('wait to be reviewed, teach nothing until then, and are not added twice', async () => {
    const { project, root } = await projectOfDetections();
    const open = { decision: 'open', classId: null, score: 0.31, proposedClass: 'ship', teaches: false };
    expect(targetsOf(project)).toMatchObject([open, open]);
    expect([project.labels.examples(), project.search.imports(), project.classes.names().size]).toEqual([[], [], 0]);
    takeStep(project, 'undo');
    expect(await imported(project, root)).toMatchObject({ detections: 2 });

    const [first, second] = targetsOf(project);
    await changeTargets({ workers }, project, [first.id], { kind: 'label', name: 'tug' }, UNWATCHED);
    applyCommand(project, [second.id], { kind: 'remove' });
    expect(await imported(project, root)).toMatchObject({ detections: 0, skipped: 1 });
    expect(project.labels.examples()).toMatchObject([{ id: first.id }]);
    project[Symbol.dispose]();
  });

  test("give way to a person's box of the same object", async () => {
    using project = (await projectOfDetections()).project;
    await imported(project, treeOf({ 'a.png': speckle(200, 100, 1), 'a.txt': LINES[0] }));
    expect(targetsOf(project).map(({ decision, hasChip }) => [decision, hasChip])).toEqual([
      ['open', false],
      ['labelled', true],
    ]);
  });

  test.each(['csv', 'geojson'])('may be our own, as %s', async (extension) => {
    const path = join(treeOf({ 'a.png': speckle(200, 100, 1) }), 'a.png');
    const saved = join(scratchFolder(), `found.${extension}`);
    const rows = [
      { path, box: [20, 10, 60, 30], strength: 12.5, label: '=tug', confidence: 0.9 },
      { path, box: [120, 60, 160, 80], strength: 9, label: null },
    ];
    writeFileSync(saved, detectionWriter(saved)(rows));
    using project = newProject();
    expect(await imported(project, saved)).toMatchObject({ detections: 2, rejected: [] });
    expect(targetsOf(project)).toMatchObject(
      rows.map(({ box, strength, label }) => ({ box, strength, score: null, decision: 'open', proposedClass: label })),
    );
  });
});
