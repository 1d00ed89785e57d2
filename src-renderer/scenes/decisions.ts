// What the analyst decides of the marks in a scene.
import type { Box } from '../../src-preload/shared/terms.ts';
import LabelDialog from '../labelling/LabelDialog.svelte';
import { api } from '../core/api.ts';
import { classes } from '../core/classes.svelte.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { count, counted } from '../../src-preload/shared/words.ts';
import { announce, send } from '../labelling/commands.ts';
import { status } from '../core/status.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';
import { predictedId, type Mark } from './marks.ts';
import type { Draft, Targets } from './targets.svelte.ts';

function inTurn(decide: () => Promise<string | void>): void {
  void send(decide).then((outcome) => outcome && announce(outcome));
}

const nameOf = (classId: number | null): string | null => classes.byId.get(classId ?? -1)?.name ?? null;

/** Returns what to add to the news. */
async function save(targets: Targets, named: [Draft, string | null][]): Promise<string> {
  const labels = named.map(([{ box, chipId }, name]) => ({ box, chipId, name }));
  const chipIds = await api.scenes.label({ id: targets.sceneId, labels });
  const duplicates = chipIds.filter((id) => id === null).length;
  if (duplicates === named.length) throw new Error('The project already has just these pixels, from another file.');
  if (named.length === 1) targets.settle(named[0][0], chipIds[0]!);
  return duplicates > 0
    ? ` ${count(duplicates)} of them were left as they were: the project has their pixels from another file.`
    : '';
}

export function label(targets: Targets, marks: Mark[], name: string): void {
  inTurn(
    async () =>
      `Labelled ${counted(marks.length, 'target')} as ${name}.${await save(
        targets,
        marks.map((mark) => [mark, name]),
      )}`,
  );
}

export async function chooseLabel(marks: Mark[]): Promise<string | undefined> {
  return openDialog(LabelDialog, { title: `Label ${counted(marks.length, 'target')}` });
}

export const canAccept = ({ state, guess }: Mark): boolean => state === 'open' && predictedId(guess) !== null;

export function acceptAll(targets: Targets, marks: Mark[]): void {
  const named = marks.filter(canAccept).map((mark): [Mark, string | null] => [mark, nameOf(predictedId(mark.guess))]);
  inTurn(
    async () => `Accepted the model's answer for ${counted(named.length, 'target')}.${await save(targets, named)}`,
  );
}

export function dismiss({ sceneId }: Targets, marks: Draft[]): void {
  inTurn(async () => {
    const chipIds = marks.flatMap(({ chipId, savedAs }) => chipId ?? savedAs ?? []);
    const detectionIds = marks.flatMap(({ chipId, detectionId }) => (chipId === undefined && detectionId) || []);
    if (chipIds.length + detectionIds.length === 0) return undefined;
    await api.scenes.dismiss({ id: sceneId, chipIds, detectionIds });
    return `${detectionIds.length > 0 ? 'Dismissed' : 'Removed'} ${counted(marks.length, 'target')}.`;
  });
}

export function restore(marks: Mark[]): void {
  inTurn(async () => {
    await api.detections.restore({ detectionIds: marks.map(({ detectionId }) => detectionId!) });
    return `Restored ${counted(marks.length, 'detection')}.`;
  });
}

/** Saves a new box as a chip with no label. */
export function drawBox(targets: Targets, box: Box): void {
  const draft = targets.selectDraft(box);
  inTurn(async () => void (await save(targets, [[draft, null]])));
}

export function moveBox(targets: Targets, mark: Draft, box: Box): void {
  const draft = targets.selectDraft(box, mark.classId);
  inTurn(async () => {
    const chipId = mark.chipId ?? mark.savedAs;
    if (chipId === undefined) await save(targets, [[draft, null]]);
    else targets.settle(draft, await api.scenes.moveBox({ chipId, box }));
  });
}

/** Acts on the selection. While stepping through the list the next is then selected, so each key deals with one. */
export function decideSelected(targets: Targets, decide: (mark: Draft) => void): void {
  const { selected } = targets;
  if (!selected) return toast('Click a target, or press J for the first in the list.');
  if (targets.stepping) targets.step(1);
  decide(selected);
}

export function acceptSelected(targets: Targets): void {
  const { selected, guess } = targets;
  // One key too many must not put the model's answer in place of a person's.
  if (selected?.state === 'labelled')
    return decideSelected(targets, () => toast('That one keeps the label that it has.'));
  const name = nameOf(predictedId(guess));
  if (selected && name === null) {
    const why = !status.project?.live
      ? 'There is no live model'
      : guess
        ? 'The model does not know this target'
        : 'The model has not answered yet';
    return toast(`${why}. Press L to label it.`);
  }
  decideSelected(targets, (mark) => label(targets, [mark], name!));
}
