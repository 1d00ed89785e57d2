import type { Mark } from '../../../src-preload/contract/chips.ts';
import type { Role } from '../../../src-preload/shared/terms.ts';
import { chooseTestChips } from '../../evaluation/split.ts';
import type { NewChip } from '../../store/chips.ts';
import type { LabelState } from '../../store/labels.ts';
import type { Project } from '../../store/project.ts';
import { counted } from '../../../src-preload/shared/words.ts';

/** Gives each free chip of these classes the role that the class's size and scenes now call for. */
export function assignRoles(project: Project, classIds: Iterable<number | null>): void {
  const shared = project.groups.sharedByClasses();
  for (const classId of new Set(classIds)) {
    if (classId === null) continue;
    const examples = project.labels.examples(classId);
    const setAside = chooseTestChips(examples, shared);
    for (const example of examples) {
      const role = setAside.has(example) ? 'test' : 'train';
      if (example.roleOrigin === 'free' && example.role !== role) project.labels.set({ ...example, role });
    }
  }
}

/** A role that the user gave stays. Any other is chosen anew, since it was chosen for another class. */
export function withClass(state: LabelState, classId: number | null): LabelState {
  if (state.classId === classId) return { ...state, removed: 0 };
  const changed: LabelState = { ...state, classId, mark: null, confirmed: 0, removed: 0 };
  if (state.roleOrigin === 'user') return changed;
  if (classId === null) return { ...changed, role: null, roleOrigin: 'free' };
  // A chip that a model has learned from can no longer serve as a test.
  if (state.roleOrigin === 'settled' && state.role === 'train') return changed;
  return { ...changed, role: 'train', roleOrigin: 'free' };
}

export function withRole(state: LabelState, role: Role | null): LabelState {
  if (role) return { ...state, role, roleOrigin: 'user' };
  return { ...state, role: state.classId === null ? null : 'train', roleOrigin: 'free' };
}

export function asRemoved(state: LabelState): LabelState {
  return { ...withClass(state, null), mark: null, removed: 1 };
}

function apply(project: Project, states: LabelState[]): void {
  const before = project.labels.states(states.map(({ id }) => id));
  for (const state of states) project.labels.set(state);
  assignRoles(
    project,
    [...before, ...states].map(({ classId }) => classId),
  );
}

/** Gives chips these states as one step of undo. Returns its id, for other tables to hang their changes on. */
export function applyStep(project: Project, text: string, states: LabelState[]): number {
  const stepId = project.labels.addStep(text, project.labels.states(states.map(({ id }) => id)));
  apply(project, states);
  project.history.add('label', text);
  return stepId;
}

/** Changes chips as one step that can be undone, and counts those that do change. `describe` is given them as "3 chips". */
export function changeChips(
  project: Project,
  ids: number[],
  change: (state: LabelState) => LabelState,
  describe: (chips: string) => string,
): number {
  return project.transaction(() => {
    const changes = project.labels.states(ids).flatMap((before) => {
      const after = change(before);
      return JSON.stringify(before) === JSON.stringify(after) ? [] : after;
    });
    if (changes.length === 0) return 0;
    applyStep(project, describe(counted(changes.length, 'chip')), changes);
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
    const classId = name === null ? null : project.classes.forLabel(name);
    const describe = (chips: string): string =>
      name === null ? `Leave ${chips} unlabelled` : `Label ${chips} as ${name}`;
    return changeChips(project, ids, (state) => ({ ...withClass(state, classId), mark: null }), describe);
  });
}

/** Sets chips aside, out of training and out of the queue. They lose their labels. */
export function markChips(project: Project, ids: number[], mark: Mark): number {
  const words = mark === 'unsure' ? 'unsure' : 'not a target';
  const marked = (state: LabelState): LabelState => ({ ...withClass(state, null), mark, confirmed: 1 });
  return changeChips(project, ids, marked, (chips) => `Mark ${chips} as ${words}`);
}

/** Stands by the labels or marks that chips have, so that they are flagged no more. */
export function confirmLabels(project: Project, ids: number[]): number {
  const confirmed = (state: LabelState): LabelState =>
    (state.classId ?? state.mark) === null ? state : { ...state, confirmed: 1 };
  return changeChips(project, ids, confirmed, (chips) => `Keep the label of ${chips}`);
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

/** Returns the step in words, and the chips that it changed. Null where there is none. */
export function stepLabels(project: Project, direction: 'undo' | 'redo'): { text: string; ids: number[] } | null {
  return project.transaction(() => {
    const step = project.labels.nextStep(direction);
    if (!step) return null;
    const states = project.labels.flip(step.id);
    apply(project, states);
    project.classes.flip(step.id);
    project.scenes.flip(step.id);
    project.detections.flip(step.id);
    project.history.add('label', `${direction === 'undo' ? 'Undo' : 'Redo'}: ${step.text}`);
    return { text: step.text, ids: states.map(({ id }) => id) };
  });
}
