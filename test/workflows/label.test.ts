import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Project } from '../../src-main/store/project.ts';
import { renameClass } from '../../src-main/workflows/classes.ts';
import { labelChips, removeChips, setRoles, stepLabels } from '../../src-main/workflows/label.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { addChips, newProject } from '../support/projects.ts';

const chips = generatedChips(0, 40, { side: 16 });

test('any run of changes can be undone and redone, step by step', () => {
  const subset = fc.subarray(
    chips.map((_, index) => index + 1),
    { minLength: 1 },
  );
  const change = fc.oneof(
    fc.tuple(fc.constant(labelChips), subset, fc.constantFrom('A', 'B', null)),
    fc.tuple(fc.constant(setRoles), subset, fc.constantFrom('train', 'test', null)),
    fc.tuple(fc.constant(removeChips), subset),
  );
  fc.assert(
    fc.property(fc.array(change, { maxLength: 6 }), (changes) => {
      using project = newProject();
      const ids = addChips(project, 'A', chips);
      const states = [project.labels.states(ids)];
      project.transaction(() => {
        for (const [apply, ...args] of changes) {
          const last = project.labels.nextStep('undo').id;
          apply(project, ...args);
          if (project.labels.nextStep('undo').id !== last) states.push(project.labels.states(ids));
        }
        for (const [direction, expected] of [
          ['undo', states.slice(0, -1).reverse()],
          ['redo', states.slice(1)],
        ]) {
          for (const state of expected) {
            stepLabels(project, direction);
            expect(project.labels.states(ids)).toEqual(state);
          }
        }
      });
    }),
    { numRuns: 20 },
  );
});

test('undo works after a restart, and takes a new chip away again', () => {
  const first = newProject();
  addChips(first, 'A', chips);
  first[Symbol.dispose]();
  using project = new Project(first.path);
  expect(project.classes.inUse()).toMatchObject([{ name: 'A', train: 32, test: 8 }]);
  stepLabels(project, 'undo');
  expect([project.search.ids({}), project.classes.inUse()]).toEqual([[], []]);
});

test('names stay text, in classes and in searches', () => {
  using project = newProject();
  const name = `A320/321'); DROP TABLE chips; --%`;
  const ids = addChips(project, name, chips.slice(0, 2));
  addChips(project, 'B', chips.slice(2, 4));
  expect(project.search.ids({ text: '%' })).toEqual(ids);
  expect(() => renameClass(project, project.classes.find('B'), name)).toThrow(/class named/);
});
