// Renaming, recolouring, merging and retiring classes. Each is one step of undo, and none touches a model version.
import { UserError } from '../errors.ts';
import type { ClassState } from '../store/classes.ts';
import type { LabelState } from '../store/labels.ts';
import type { Project } from '../store/project.ts';
import { liveModel } from './classifier.ts';
import { applyStep } from './label.ts';
import { irreplaceableParts } from './update-plan.ts';

function change(project: Project, text: string, states: ClassState[], chips: LabelState[] = []): void {
  const isSame = states.every((state) => JSON.stringify(state) === JSON.stringify(project.classes.state(state.id)));
  if (!isSame) project.classes.set(applyStep(project, text, chips), states);
}

/** A class that is out of use gives its name up, and old versions then show it as "name (former)". */
export function renameClass(project: Project, id: number, name: string): void {
  project.transaction(() => {
    const state = project.classes.state(id);
    const holderId = project.classes.find(name) ?? id;
    const holders = holderId === id ? [] : [project.classes.state(holderId)];
    if (project.classes.inUse().some((other) => other.id === holders[0]?.id && other.mergedInto === null)) {
      throw new UserError(`There is a class named ${name} already. To make the two one class, merge them.`);
    }
    change(project, `Rename ${state.name} to ${name}`, [
      ...holders.map((holder) => ({ ...holder, name: project.classes.freeName(name) })),
      { ...state, name },
    ]);
  });
}

export function recolourClass(project: Project, id: number, colour: number): void {
  project.transaction(() => {
    const state = project.classes.state(id);
    change(project, `Recolour ${state.name}`, [{ ...state, colour }]);
  });
}

/** Restoring a merged class frees its name again, but its chips stay where they went. */
export function retireClass(project: Project, id: number, retired: boolean): void {
  project.transaction(() => {
    const state = project.classes.state(id);
    const after: ClassState = retired ? { ...state, retired: 1 } : { ...state, retired: 0, mergedInto: null };
    change(project, `${retired ? 'Retire' : 'Restore'} ${state.name}`, [after]);
  });
}

/** The chips keep their roles, so that no test chip becomes one that a model has learned from. */
export function mergeClass(project: Project, id: number, intoId: number): void {
  project.transaction(() => {
    const [from, into] = [id, intoId].map((one) => project.classes.state(one));
    if (id === intoId) throw new UserError(`${from.name} cannot be merged into itself.`);
    if (into.retired) throw new UserError(`${into.name} is retired. Restore it first.`);
    if (from.mergedInto !== null) throw new UserError(`${from.name} has been merged already.`);
    const joining = project.classes.states().filter((state) => state.id === id || state.mergedInto === id);
    change(
      project,
      `Merge ${from.name} into ${into.name}`,
      joining.map((state) => ({ ...state, retired: 1, mergedInto: intoId })),
      project.labels
        .states(project.labels.examples(id).map((chip) => chip.id))
        .map((chip) => ({ ...chip, classId: intoId })),
    );
    if (irreplaceableParts(project, liveModel(project), intoId, project.labels.examples(intoId)).length > 1) {
      throw new UserError(
        `${from.name} and ${into.name} both came in a model file, and their chips are not here, so one would be forgotten. Import the chips of either first.`,
      );
    }
  });
}
