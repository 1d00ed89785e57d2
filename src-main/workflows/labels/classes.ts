// Renaming, recolouring, merging and retiring a class. No model version is touched: the next update brings it in line.
import type { ClassEdit } from '../../../src-preload/contract/chips.ts';
import type { Outcome } from '../../../src-preload/contract/targets.ts';
import { CLASS_KEYS } from '../../../src-preload/shared/constants.ts';
import { UserError } from '../../errors.ts';
import { isSameName, type ClassState } from '../../store/classes.ts';
import type { Project } from '../../store/project.ts';
import type { Edits } from '../../store/steps.ts';
import { liveModel } from '../models/classifier.ts';
import { importedBases, irreplaceableBases } from '../models/imported-classes.ts';
import { keptInTest } from './commands.ts';
import { giveGeometry } from './geometry.ts';
import { commit, type Change, type Deed } from './steps.ts';

/** A class that is merged or out of use gives its name up. */
function checkName(project: Project, id: number, name: string): void {
  const holder = project.classes
    .inUse()
    .find((other) => other.id !== id && other.mergedInto === null && isSameName(other.name, name));
  if (holder)
    throw new UserError(`There is a class named ${holder.name} already. To make the two one class, merge them.`);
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

/** Makes all of an edit one step of undo. */
export function editClass(
  project: Project,
  { id, name, colour, key, geometry, retired, mergeInto }: ClassEdit,
): Outcome {
  return project.transaction(() => {
    const before = project.classes.state(id);
    const called = name ?? before.name;
    const deeds: Deed[] = [];
    const notes: Change['notes'] = [];
    const classes: Edits['classes'] = [];
    let targets: NonNullable<Edits['targets']> = [];

    if (called !== before.name) {
      checkName(project, id, called);
      classes.push({ id, name });
      deeds.push(['Rename', `${before.name} to ${name}`]);
    }
    if (colour !== undefined && colour !== before.colour) {
      classes.push({ id, colour });
      deeds.push(['Recolour', called]);
    }
    if (key !== undefined && key !== before.key) {
      const holder = project.classes.states().find((other) => other.key === key);
      classes.push({ id, key }, ...(holder ? [{ id: holder.id, key: before.key }] : []));
      deeds.push(['Give', `${called} the key ${CLASS_KEYS[key]}`]);
    }
    if (geometry) {
      const { patches, note } = giveGeometry(project, project.search.ids({ classId: id }), geometry);
      targets = patches;
      notes.push(note);
      if (patches.length > 0) deeds.push(['Set', `the geometry of ${called}`]);
    }
    if (mergeInto !== undefined) {
      const into = project.classes.state(mergeInto);
      checkMerge(project, before, into);
      const joined = project.classes.states().filter(({ mergedInto }) => mergedInto === id);
      classes.push(...[before, ...joined].map(({ id }) => ({ id, retired: 1 as const, mergedInto: mergeInto })));
      const chips = project.targets.read(project.search.ids({ classId: id }), ['role', 'settledRole']);
      const moved = chips.map((chip) => ({ id: chip.id, classId: mergeInto, ...keptInTest(chip) }));
      targets = [...targets, ...moved];
      deeds.push(['Merge', `${called} into ${into.name}`]);
    } else if (retired !== undefined && (Number(retired) !== before.retired || before.mergedInto !== null)) {
      // A merged class gets its name back for new labels, but its chips stay where they went.
      classes.push({ id, retired: retired ? 1 : 0, mergedInto: null });
      deeds.push([retired ? 'Retire' : 'Restore', called]);
    }
    return commit(project, { deeds, notes, edits: { classes, targets } });
  });
}
