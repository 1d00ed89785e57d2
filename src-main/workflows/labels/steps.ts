// Every change to targets, classes and scenes is made, undone and redone here.
import type { Outcome } from '../../../src-preload/contract/targets.ts';
import { UserError } from '../../errors.ts';
import type { Project } from '../../store/project.ts';
import type { Direction, Edits } from '../../store/steps.ts';
import { assignRoles } from './roles.ts';

/** The verbs that steps begin with, and their past tense. */
const DONE = {
  ...{ Accept: 'Accepted', Add: 'Added', Draw: 'Drew', Give: 'Gave', Import: 'Imported', Keep: 'Kept' },
  ...{ Label: 'Labelled', Let: 'Let', Mark: 'Marked', Merge: 'Merged', Move: 'Moved', Recolour: 'Recoloured' },
  ...{ Remove: 'Removed', Rename: 'Renamed', Reopen: 'Reopened', Restore: 'Restored', Retire: 'Retired' },
  ...{ Send: 'Sent', Set: 'Set', Use: 'Used' },
};

export type Deed = [verb: keyof typeof DONE, object: string];

export interface Change {
  deeds: Deed[];
  edits: Edits;
  /** Sentences for the analyst on what else follows, or was left alone. */
  notes?: (string | false)[];
}

function withRoles<Result>(project: Project, ids: number[], change: () => Result): Result {
  const before = project.targets.classIdsOf(ids);
  const result = change();
  assignRoles(project, [...before, ...project.targets.classIdsOf(ids)]);
  return result;
}

export function commit(project: Project, { deeds, edits, notes = [] }: Change): Outcome {
  return project.transaction(() => {
    const name = deeds.map((deed) => deed.join(' ')).join('; ');
    const ids = [...new Set(edits.targets?.map(({ id }) => id))];
    const step = withRoles(project, ids, () => project.steps.add(name, edits));
    const remarks = notes.filter((note) => note !== false);
    if (step === null) return { step, ids: [], text: ['Nothing changed.', ...remarks].join(' ') };
    project.history.add(deeds[0][0] === 'Import' ? 'import' : 'label', name);
    return { step, ids, text: [...deeds.map(([verb, object]) => `${DONE[verb]} ${object}.`), ...remarks].join(' ') };
  });
}

/** Undoes or redoes a step, and names it. Null where there is none. With `expected`, any other step is refused. */
export function takeStep(project: Project, direction: Direction, expected?: number): Outcome | null {
  return project.transaction(() => {
    const step = project.steps.next(direction);
    if (expected !== undefined && step?.id !== expected)
      throw new UserError('That is no longer the last change, so nothing was undone.');
    if (!step) return null;
    const ids = project.steps.targetIds(step.id);
    withRoles(project, ids, () => project.steps.take(step.id, direction));
    project.history.add('label', `${direction === 'undo' ? 'Undo' : 'Redo'}: ${step.text}`);
    return { step: step.id, text: step.text, ids };
  });
}
