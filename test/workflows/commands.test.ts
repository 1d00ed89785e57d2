// Random commands, imports, searches, undos and redos, against a plain model that undoes by keeping copies of itself.
import { csvParse } from 'd3';
import * as fc from 'fast-check';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { Project } from '../../src-main/store/project.ts';
import { addScenes, runImport } from '../../src-main/workflows/imports/import.ts';
import { editClass } from '../../src-main/workflows/labels/classes.ts';
import { exportLabels } from '../../src-main/workflows/labels/export-labels.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { exportTargets } from '../../src-main/workflows/target-list/export.ts';
import { changeTargets, drawTarget, moveTarget } from '../../src-main/workflows/scenes/targets.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { scratchFolder } from '../support/data.ts';
import { generatedChips } from '../support/generated-chips.ts';
import { writePng } from '../support/image-writers.ts';
import { addChips, newProject, updateAndApprove } from '../support/projects.ts';

const engines = new Engines(1);
const { workers } = engines;
afterAll(() => engines[Symbol.asyncDispose]());

const NAMES = ['A', 'B', 'C'];
const DETECTED: Box[] = [20, 60, 100].map((y) => [20, y, 40, y + 20]);
const ANNOTATED: Box[] = [20, 60].map((y) => [80, y, 100, y + 20]);
let start: string, files: string[], scene: string, annotations: string;

interface Target {
  id: number;
  source: string;
  box: Box;
  /** As it was annotated, and the import that brought it. */
  annotation?: [Box, number];
  inScene: boolean;
  isChip: boolean;
  removed?: boolean;
  decision: string;
  label: string | null;
  how: string | null;
  role?: string | null;
  depressionDeg?: number;
  importedDeg?: number;
}

/** `heirs` gives the class that each name stands for. */
type State = { targets: Target[]; heirs: Record<string, string> };

beforeAll(async () => {
  const folder = scratchFolder();
  files = generatedChips(2, 4, { side: 32 }).map((chip, index) => {
    writePng(join(folder, `${index}.png`), chip);
    return join(folder, `${index}.png`);
  });
  mkdirSync(join(folder, 'set'));
  [scene, annotations] = ['scene.tif', 'scene.txt'].map((name) => join(folder, 'set', name));
  writeSpeckledScene(scene, 240, 160, []);
  writeFileSync(annotations, ANNOTATED.map(([l, t, r, b]) => `${[l, t, r, t, r, b, l, b].join(' ')} B 0\n`).join(''));

  using project = newProject();
  NAMES.forEach((name, target) => addChips(project, name, generatedChips(target, 2), 'train'));
  await updateAndApprove(engines.compute, project, { method: 'dictionary' });
  await addScenes(workers, project, { paths: [scene] }, UNWATCHED);
  project.transaction(() => project.steps.clear());
  start = project.path;
});

/** Runs each action on the project and on the model. */
class Run {
  readonly project: Project;
  state: State;
  past: State[] = [];
  future: State[] = [];
  /** What a page holds that has only ever fetched changes. */
  page = { cursor: undefined, byId: new Map() };

  constructor() {
    const path = join(scratchFolder(), 'run.trihedral');
    copyFileSync(start, path);
    const project = (this.project = new Project(path));
    const chips = project.chips.labelled().map(({ id, source, box, label }) => ({ id, source, box, label }));
    const given = { inScene: false, isChip: true, decision: 'labelled', how: 'imported', role: 'train' };
    const found = this.detect().map((id, index) => ({ id, box: DETECTED[index], ...this.fresh(scene), isChip: false }));
    this.state = {
      targets: [...chips.map((chip) => ({ ...chip, ...given })), ...found],
      heirs: Object.fromEntries(NAMES.map((name) => [name, name])),
    };
  }

  get present() {
    return this.state.targets.filter(({ removed }) => !removed);
  }

  fresh = (source: string) => ({
    source,
    inScene: source === scene,
    isChip: true,
    decision: 'open',
    label: null,
    how: null,
  });

  detect() {
    const { project } = this;
    const found = DETECTED.map((box) => ({ box, strength: 9 }));
    return project.transaction(() => project.sceneTargets.addDetections(project.scenes.get(1), found, new Set()));
  }

  /** A step is there to undo just where the project says so. It must be, wherever the model has changed. */
  step({ step }, change: () => void) {
    const before = structuredClone(this.state);
    change();
    if (step === null) return expect(this.state).toEqual(before);
    [this.past, this.future] = [[...this.past, before], []];
  }

  decide(target: Target, decision: string, name: string | null, how: string) {
    const label = name && this.state.heirs[name.toUpperCase()];
    Object.assign(target, { decision, label, how });
    target.isChip ||= decision === 'labelled' || decision === 'unsure';
  }

  async command(picks: number[], command) {
    const { project, state } = this;
    const chosen = [...new Set(picks.map((pick) => state.targets[pick % state.targets.length]))];
    const answerFor = (id: number) => (id % 4 === 0 ? null : NAMES[id % 3]);
    const answers = chosen.map(({ id }) => ({
      chipId: id,
      bestId: (id % 3) + 1,
      known: answerFor(id) ? 1 : -1,
      confidence: 1,
    }));
    project.transaction(() => project.predictions.save(1, answers));
    const outcome = await changeTargets(
      engines,
      project,
      chosen.map(({ id }) => id),
      command,
      UNWATCHED,
    );
    this.step(outcome, () => {
      for (const target of chosen.filter(({ removed }) => !removed)) {
        const { kind, name } = command;
        if (kind === 'remove') target.removed = true;
        // What the model takes for a target is cut even to be dismissed, so that it teaches.
        if (kind === 'mark' && target.decision !== command.decision && answerFor(target.id)) target.isChip = true;
        if (kind === 'mark' && target.decision !== command.decision)
          this.decide(target, command.decision, null, 'manual');
        if (kind === 'role' && !(command.role === 'test' && target.how === 'accepted'))
          target.role = command.role ?? undefined;
        if (kind === 'geometry' && target.isChip)
          target.depressionDeg = command.geometry?.depressionDeg ?? target.importedDeg;
        if (kind === 'accept' && target.decision === 'open' && answerFor(target.id))
          this.decide(target, 'labelled', answerFor(target.id), 'accepted');
        if (kind === 'suggestion' && target.decision === 'open') {
          const isModels = state.heirs[answerFor(target.id)] === state.heirs[name];
          this.decide(target, 'labelled', name, isModels ? 'accepted' : 'manual');
        }
        if (kind === 'label' && name === null && target.decision !== 'open')
          this.decide(target, 'open', null, 'manual');
        if (kind === 'label' && name) {
          const isSame = target.label === state.heirs[name.toUpperCase()];
          if (isSame ? target.how === 'accepted' : !(command.keepLabels && target.label))
            this.decide(target, 'labelled', name, 'manual');
        }
      }
    });
  }

  /** Takes the ids of new targets from the project, which is all that the model asks of it. */
  takeIn(result, entries: { twin?: Target; target: Omit<Target, 'id'>; label: string | null }[]) {
    const ids = this.project.search.ids({ importId: result.importId });
    expect(result.imported).toBe(entries.filter(({ twin }) => !twin).length);
    this.step(result, () => {
      for (const { twin, target, label } of entries) {
        const one = twin ?? { ...target, id: ids.shift() };
        if (!twin) this.state.targets.push(one);
        if (label && !one.removed && one.how === null) this.decide(one, 'labelled', label, 'imported');
      }
    });
  }

  async importChips(picks: number[], label: string | null, depressionDeg: number) {
    const paths = [...new Set(picks.map((pick) => files[pick % files.length]))];
    const result = await runImport(
      workers,
      this.project,
      { paths, label, options: { geometry: { depressionDeg, rangeDirection: 'up' } } },
      UNWATCHED,
    );
    const twinOf = (path: string) => this.present.find(({ source }) => source === path);
    this.takeIn(
      result,
      paths.map((path) => ({
        twin: twinOf(path),
        label,
        target: { ...this.fresh(path), box: [0, 0, 32, 32], depressionDeg, importedDeg: depressionDeg },
      })),
    );
  }

  async importAnnotations() {
    const result = await runImport(
      workers,
      this.project,
      { paths: [annotations], options: { geometry: { depressionDeg: 77 } } },
      UNWATCHED,
    );
    const isLeft = (importId: number) => this.present.some(({ annotation }) => annotation?.[1] === importId);
    const twinOf = (box: Box) =>
      this.state.targets.find(({ annotation }) => isDeepStrictEqual(annotation?.[0], box) && isLeft(annotation[1]));
    this.takeIn(
      result,
      ANNOTATED.map((box) => ({
        twin: twinOf(box),
        label: 'B',
        target: { ...this.fresh(scene), box, annotation: [box, result.importId] },
      })),
    );
  }

  async draw(box: Box, name: string | null) {
    const outcome = await drawTarget(engines, this.project, {
      sceneId: 1,
      box,
      command: name ? { kind: 'label', name } : undefined,
    });
    this.step(outcome, () => {
      this.state.targets.push({ ...this.fresh(scene), id: outcome.ids[0], box });
      if (name) this.decide(this.state.targets.at(-1), 'labelled', name, 'manual');
    });
  }

  async move(pick: number, box: Box) {
    const inScene = this.present.filter(({ inScene }) => inScene);
    const target = inScene[pick % inScene.length];
    if (target)
      this.step(await moveTarget(workers, this.project, target.id, { box }), () =>
        Object.assign(target, { box, isChip: true }),
      );
  }

  merge(from: number, into: number) {
    const { heirs, targets } = this.state;
    const [one, other] = [NAMES[from], NAMES[into]];
    if (one === other || heirs[one] !== one || heirs[other] !== other) return;
    this.step(editClass(this.project, { id: from + 1, mergeInto: into + 1 }), () => {
      for (const name of NAMES) if (heirs[name] === one) heirs[name] = other;
      for (const target of targets) if (target.label === one) target.label = other;
    });
  }

  travel(direction: 'undo' | 'redo') {
    const [from, to] = direction === 'undo' ? [this.past, this.future] : [this.future, this.past];
    expect(takeStep(this.project, direction) !== null).toBe(from.length > 0);
    if (from.length === 0) return;
    to.push(this.state);
    this.state = from.pop();
  }

  checkLists() {
    const { project, present, page } = this;
    const idsOf = (test: (target: Target) => unknown) => present.filter(test).map(({ id }) => id);
    const chips = present.filter(({ isChip }) => isChip);
    const ids = project.search.ids({});
    expect(ids).toEqual(idsOf(({ isChip }) => isChip));
    const names = project.classes.names();
    const summaries = project.search.summaries(ids).map((one) => ({ ...one, label: names.get(one.classId) ?? null }));
    expect(summaries).toMatchObject(
      chips.map(({ id, source, decision, label, how }) => ({ id, source, decision, label, how })),
    );
    expect(ids.map((id) => project.chips.read(id).geometry.depressionDeg)).toEqual(
      chips.map((one) => one.depressionDeg),
    );

    const views = { unlabelled: 'open', unsure: 'unsure', 'not-target': 'not-target' };
    for (const [view, decision] of Object.entries(views)) {
      const expected = idsOf((one) => one.isChip && one.decision === decision);
      expect([project.search.ids({ view }), project.search.counts()[view]]).toEqual([expected, expected.length]);
    }
    for (const { id, name, train, test, accepted } of project.classes.inUse()) {
      const expected = idsOf(({ label }) => label === name);
      expect([project.search.ids({ classId: id }), train + test + accepted]).toEqual([expected, expected.length]);
    }

    const examples = new Map(project.labels.examples().map(({ id, role }) => [id, role]));
    const teaching = idsOf(({ label, how, role }) => label && (how !== 'accepted' || role === 'train'));
    expect([...examples.keys()].sort((a, b) => a - b)).toEqual(teaching);
    for (const { id, role } of present) if (role && examples.has(id)) expect(examples.get(id)).toBe(role);

    const { fresh, changed, removedIds, cursor } = project.sceneTargets.changes(1, page.cursor);
    Object.assign(page, {
      cursor,
      byId: new Map([...(fresh ? [] : page.byId), ...changed.map((one) => [one.id, one])]),
    });
    for (const id of removedIds) page.byId.delete(id);
    const shown = [...page.byId.values()].sort((a, b) => a.id - b.id);
    expect(shown.map(({ id, box, decision, classId }) => [id, box, decision, names.get(classId) ?? null])).toEqual(
      present.filter(({ inScene }) => inScene).map(({ id, box, decision, label }) => [id, box, decision, label]),
    );
  }

  async checkExports() {
    const { project, present } = this;
    const path = join(scratchFolder(), 'out.csv');
    const rows = (column: string) =>
      csvParse(readFileSync(path, 'utf8').trim()).map((row) => [
        row.source ?? row.path,
        row[column],
        [row.x0, row.y0, row.x1, row.y1].map(Number),
      ]);
    const expected = (targets: Target[]) => targets.map(({ source, label, box }) => [source, label ?? '', box]);

    const inScene = present.filter((one) => one.inScene);
    await exportTargets(engines, project, { sceneIds: [1], path, ids: inScene.map(({ id }) => id) }, UNWATCHED);
    expect(rows('analystLabel')).toEqual(expected(inScene));

    const labelled = present.filter(({ label }) => label);
    expect(project.chips.labelled().map(({ source, label, box }) => [source, label, box])).toEqual(expected(labelled));
    if (labelled.length === 0) return;
    await exportLabels(workers, project, { format: 'csv', path, overwrite: true }, UNWATCHED);
    expect(rows('label')).toEqual(expected(labelled));
  }
}

const picks = fc.array(fc.nat(30), { minLength: 1, maxLength: 8 });
const name = fc.constantFrom('A', 'B', 'C', 'a', null);
// To the right of what is detected or annotated, and often about one centre.
const box = fc
  .tuple(fc.constantFrom(40, 41, 100), fc.integer({ min: 5, max: 8 }))
  .map(([y, half]) => [180 - half, y - half, 180 + half, y + half]);
const depressionDeg = fc.constantFrom(15, 30);
const command = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('label'), name, keepLabels: fc.boolean() }) },
  fc.record({ kind: fc.constant('mark'), decision: fc.constantFrom('unsure', 'not-target') }),
  fc.record({ kind: fc.constant('role'), role: fc.constantFrom('train', 'test', null) }),
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constant('geometry'),
      geometry: fc.option(fc.record({ depressionDeg }), { freq: 2 }),
    }),
  },
  fc.record({ kind: fc.constant('suggestion'), name: fc.constantFrom(...NAMES) }),
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('accept', 'remove', 'confirm') }) },
);
const actionOf = (weight: number, method: string, ...args) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(method), ...args),
});
const action = fc.oneof(
  actionOf(8, 'command', picks, command),
  actionOf(2, 'importChips', picks, name, depressionDeg),
  actionOf(2, 'importAnnotations'),
  actionOf(1, 'draw', box, name),
  actionOf(2, 'move', fc.nat(9), box),
  actionOf(1, 'merge', fc.nat(2), fc.nat(2)),
  actionOf(1, 'detect'),
  actionOf(6, 'travel', fc.constantFrom('undo', 'undo', 'redo')),
);

test('every list and export agrees with a plain model, whatever is done, undone and redone', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 10, maxLength: 30, size: 'max' }), async (actions) => {
      const run = new Run();
      for (const [method, ...args] of actions) {
        await run[method](...args);
        run.checkLists();
      }
      await run.checkExports();
      for (const [direction, left] of [
        ['undo', 'past'],
        ['redo', 'future'],
      ] as const) {
        while (run[left].length > 0) {
          run.travel(direction);
          run.checkLists();
        }
      }
      await run.checkExports();
      run.project[Symbol.dispose]();
    }),
    { numRuns: 20 },
  );
});
