import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { WorkerPool } from '../../src-main/jobs/worker-pool.ts';
import { Project } from '../../src-main/store/project.ts';
import { editClass } from '../../src-main/workflows/labels/classes.ts';
import { runImport } from '../../src-main/workflows/imports/import.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writePng } from '../support/image-writers.ts';
import { addChips, confirmLabels, labelChips, markChips, newProject } from '../support/projects.ts';

const chips = generatedChips(0, 40, { side: 16 });

test('undo works after a restart, and takes a new chip away again', () => {
  const first = newProject();
  addChips(first, 'A', chips);
  first[Symbol.dispose]();
  using project = new Project(first.path);
  expect(project.classes.inUse()).toMatchObject([{ name: 'A', train: 32, test: 8 }]);
  takeStep(project, 'undo');
  expect([project.search.ids({}), project.classes.inUse()]).toEqual([[], []]);
});

test('names stay text, in classes and in searches', () => {
  using project = newProject();
  const name = `A320/321'); DROP TABLE chips; --%`;
  const ids = addChips(project, name, chips.slice(0, 2));
  addChips(project, 'B', chips.slice(2, 4));
  expect(project.search.ids({ text: '%' })).toEqual(ids);
  expect(() => editClass(project, { id: project.classes.find('B'), name })).toThrow(/class named/);
});

test('a mark takes a chip out of training and out of the queue, until it is labelled or unmarked', () => {
  using project = newProject();
  const [labelled] = addChips(project, 'A', chips.slice(0, 1));
  const [open] = addChips(project, null, chips.slice(1, 2));
  markChips(project, [labelled], 'unsure');
  markChips(project, [open], 'not-target');
  expect(project.labels.examples()).toEqual([]);
  expect(project.search.counts()).toMatchObject({ all: 2, triage: 0, unlabelled: 0, unsure: 1, 'not-target': 1 });
  labelChips(project, [labelled], 'A');
  labelChips(project, [open], null);
  expect(project.search.counts()).toMatchObject({ triage: 1, unlabelled: 1, unsure: 0, 'not-target': 0 });
});

test('the same pixels under another label are a conflict until a person settles it', async () => {
  using project = newProject();
  const [root, workers] = [scratchFolder(), new WorkerPool(1)];
  function importAs(label) {
    mkdirSync(join(root, label), { recursive: true });
    chips.slice(0, 3).forEach((chip, index) => writePng(join(root, label, `${index}.png`), chip));
    return runImport(workers, project, { paths: [join(root, label)], label }, UNWATCHED);
  }
  const conflicting = () => project.search.ids({ view: 'conflicting' });

  await importAs('A');
  markChips(project, [3], 'not-target');
  expect((await importAs('B')).conflicts).toHaveLength(3);
  expect(project.search.claims(1)).toEqual([{ name: 'B', source: join(root, 'B', '0.png') }]);
  expect(project.search.summaries([1, 3])).toMatchObject([
    { classId: 1, flag: 'conflicting' },
    { decision: 'not-target' },
  ]);

  confirmLabels(project, [1, 3]);
  labelChips(project, [2], 'B');
  await importAs('B');
  expect(conflicting()).toEqual([]);
  takeStep(project, 'undo');
  expect(conflicting()).toEqual([2]);
  editClass(project, { id: 2, mergeInto: 1 });
  expect(conflicting()).toEqual([]);
  await importAs('C');
  expect(conflicting()).toEqual([1, 2, 3]);
  await workers.close();
});
