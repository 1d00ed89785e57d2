// Renaming, recolouring, merging and retiring a class. No model version is touched: the next update brings it in line.
import type { ClassEdit } from '../../../src-preload/contract/chips.ts';
import { UserError } from '../../errors.ts';
import type { ClassState } from '../../store/classes.ts';
import type { Project } from '../../store/project.ts';
import { liveModel } from '../models/classifier.ts';
import { importedBases, irreplaceableBases } from '../models/imported-classes.ts';
import { applyStep } from './label.ts';

/** A class that is merged or out of use gives its name up. */
function checkName(project: Project, name: string): void {
  if (project.classes.inUse().some((other) => other.name === name && other.mergedInto === null)) {
    throw new UserError(`There is a class named ${name} already. To make the two one class, merge them.`);
  }
}

function checkMerge(project: Project, from: ClassState, into: ClassState): void {
  if (from.id === into.id) throw new UserError(`${from.name} cannot be merged into itself.`);
  if (into.retired) throw new UserError(`${into.name} is retired. Restore it first.`);
  if (from.mergedInto !== null) throw new UserError(`${from.name} has been merged already.`);
  const bases = importedBases(project, liveModel(project));
  const examples = [from, into].flatMap(({ id }) => project.labels.examples(id));
  if ([from, into].every(({ id }) => irreplaceableBases(project, id, bases.get(id), examples).length > 0)) {
    throw new UserError(
      `${from.name} and ${into.name} both came in a model file and their chips are not here, so one would be forgotten. Import the chips of either first.`,
    );
  }
}

/** Makes all of an edit one step of undo, and returns it in words. Null where it changes nothing. */
export function editClass(project: Project, { id, name, colour, retired, mergeInto }: ClassEdit): string | null {
  return project.transaction(() => {
    const before = project.classes.state(id);
    const after = { ...before };
    const others: ClassState[] = [];
    const words: string[] = [];

    if (name !== undefined && name !== before.name) {
      checkName(project, name);
      after.name = name;
      words.push(`Rename ${before.name} to ${name}`);
    }
    if (colour !== undefined && colour !== before.colour) {
      after.colour = colour;
      words.push(`Recolour ${after.name}`);
    }
    if (mergeInto !== undefined) {
      const into = project.classes.state(mergeInto);
      checkMerge(project, before, into);
      for (const joined of project.classes.mergedInto(id).map((one) => project.classes.state(one))) {
        // These are changed too, so none can give its name up in the same step.
        if (joined.name === after.name)
          throw new UserError(`${joined.name} was merged into ${before.name}. Rename first, then merge.`);
        others.push({ ...joined, mergedInto: mergeInto });
      }
      Object.assign(after, { retired: 1, mergedInto: mergeInto });
      words.push(`Merge ${after.name} into ${into.name}`);
    } else if (retired !== undefined && (Number(retired) !== before.retired || before.mergedInto !== null)) {
      // A merged class gets its name back for new labels, but its chips stay where they went.
      Object.assign(after, { retired: Number(retired), mergedInto: null });
      words.push(`${retired ? 'Retire' : 'Restore'} ${after.name}`);
    }
    if (words.length === 0) return null;

    // Merged chips keep their roles, so that a test chip stays one.
    const chips = mergeInto === undefined ? [] : project.labels.examples(id);
    const moved = chips.map((chip) => ({ ...chip, classId: mergeInto ?? id }));
    const text = words.join('; ');
    project.classes.set(applyStep(project, text, moved), [...others, after]);
    return text;
  });
}
