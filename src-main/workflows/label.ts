import type { Role } from '../../src-preload/terms.ts';
import { UserError } from '../errors.ts';
import { chooseTestChips } from '../evaluation/split.ts';
import type { NewChip } from '../store/chips.ts';
import type { LabelState } from '../store/labels.ts';
import type { Project } from '../store/project.ts';
import { counted } from '../words.ts';

/** Gives each free chip of these classes the role that the class's size and scenes now call for. */
export function assignRoles(project: Project, classIds: Iterable<number | null>): void {
  for (const classId of new Set(classIds)) {
    if (classId === null) continue;
    const examples = project.labels.examples(classId);
    const setAside = chooseTestChips(examples);
    for (const example of examples) {
      const role = setAside.has(example) ? 'test' : 'train';
      if (example.roleOrigin === 'free' && example.role !== role) project.labels.set({ ...example, role });
    }
  }
}

/** A role that the user gave stays. Any other is chosen anew, since it was chosen for another class. */
export function withClass(state: LabelState, classId: number | null): LabelState {
  if (state.roleOrigin === 'user' || state.classId === classId) return { ...state, classId, removed: 0 };
  if (classId === null) return { ...state, classId, role: null, roleOrigin: 'free', removed: 0 };
  // A chip that a model has learned from can no longer serve as a test.
  if (state.roleOrigin === 'settled' && state.role === 'train') return { ...state, classId, removed: 0 };
  return { ...state, classId, role: 'train', roleOrigin: 'free', removed: 0 };
}

export function withRole(state: LabelState, role: Role | null): LabelState {
  if (role) return { ...state, role, roleOrigin: 'user' };
  return { ...state, role: state.classId === null ? null : 'train', roleOrigin: 'free' };
}

export function asRemoved(state: LabelState): LabelState {
  return { ...withClass(state, null), removed: 1 };
}

function apply(project: Project, states: LabelState[]): void {
  const before = project.labels.states(states.map(({ id }) => id));
  for (const state of states) project.labels.set(state);
  assignRoles(
    project,
    [...before, ...states].map(({ classId }) => classId),
  );
}

/** Changes chips as one step that can be undone, and counts those that do change. `describe` is given them as "3 chips". */
export function changeChips(
  project: Project,
  ids: number[],
  change: (state: LabelState) => LabelState,
  describe: (chips: string) => string,
): number {
  return project.transaction(() => {
    const changes = project.labels
      .states(ids)
      .map((before) => ({ before, after: change(before) }))
      .filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
    if (changes.length === 0) return 0;
    const text = describe(counted(changes.length, 'chip'));
    project.labels.addStep(
      text,
      changes.map(({ before }) => before),
    );
    apply(
      project,
      changes.map(({ after }) => after),
    );
    project.history.add('label', text);
    return changes.length;
  });
}

/**
 * The id of the chip with these pixels, which is stored if it is new. A new chip stays hidden until it is given a state,
 * as by `labelChips` with a name or null, so that one undo takes it away again.
 */
export function storeChip(project: Project, newChip: NewChip): number {
  const known = project.chips.withHash(newChip.hash);
  if (!known) return project.chips.add(newChip);
  if (known.removed) project.chips.setOrigin(known.id, newChip);
  const geometry = { ...known.geometry, ...(JSON.parse(JSON.stringify(newChip.chip.geometry)) as object) };
  if (JSON.stringify(geometry) !== JSON.stringify(known.geometry)) project.chips.setGeometry(known.id, geometry);
  return known.id;
}

export function labelChips(project: Project, ids: number[], name: string | null): number {
  return project.transaction(() => {
    const classId = name === null ? null : project.classes.ensure(name);
    const describe = (chips: string): string =>
      name === null ? `Leave ${chips} unlabelled` : `Label ${chips} as ${name}`;
    return changeChips(project, ids, (state) => withClass(state, classId), describe);
  });
}

/** Labels chips as the live model names them. A chip that it calls unknown stays as it is. */
export function acceptAnswers(project: Project, ids: number[]): number {
  const idOf = new Map([...project.classes.names()].map(([id, name]) => [name, id]));
  const named = new Map(
    project.search.summaries(ids).flatMap(({ id, answer }) => (answer?.label ? [[id, idOf.get(answer.label)]] : [])),
  );
  const accept = (state: LabelState): LabelState => withClass(state, named.get(state.id) ?? null);
  return changeChips(project, [...named.keys()], accept, (chips) => `Accept the model's answer for ${chips}`);
}

export function setRoles(project: Project, ids: number[], role: Role | null): number {
  const describe = (chips: string): string =>
    role ? `Use ${chips} to ${role}` : `Let the app choose the role of ${chips}`;
  return changeChips(project, ids, (state) => withRole(state, role), describe);
}

export function removeChips(project: Project, ids: number[]): number {
  return changeChips(project, ids, asRemoved, (chips) => `Remove ${chips}`);
}

export function stepLabels(project: Project, direction: 'undo' | 'redo'): void {
  project.transaction(() => {
    const step = project.labels.nextStep(direction);
    if (!step) return;
    apply(project, project.labels.flip(step.id));
    project.scenes.flip(step.id);
    project.detections.flip(step.id);
    project.history.add('label', `${direction === 'undo' ? 'Undo' : 'Redo'}: ${step.text}`);
  });
}

export function renameClass(project: Project, id: number, name: string): void {
  project.transaction(() => {
    const oldName = project.classes.names().get(id);
    if (oldName === undefined) throw new UserError(`This project has no class ${id}.`);
    if (oldName === name) return;
    if (project.classes.find(name) !== undefined) {
      throw new UserError(
        `This project has, or once had, a class named ${name}. To join it, give the chips that label.`,
      );
    }
    project.classes.rename(id, name);
    project.history.add('label', `Rename ${oldName} to ${name}`);
  });
}
