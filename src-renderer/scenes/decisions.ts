// The commands for a scene's selected target. They are those of Chips, and a draft is saved with the first.
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import type { Command, Outcome } from '../../src-preload/contract/targets.ts';
import { api } from '../core/api.ts';
import { holdInput, inTurn } from '../core/input.ts';
import { status } from '../core/status.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';
import { change, run } from '../labelling/commands.ts';
import type { Shape } from './box-edits.ts';
import { DRAFT_ID, draftAt, type Targets } from './targets.svelte.ts';

/** Keys wait until the box is saved and selected, so that the next one acts on it. */
function saveBox(targets: Targets, unsaved: SceneTarget, save: () => Promise<Outcome>): void {
  targets.selectUnsaved(unsaved);
  void holdInput(async () => targets.settle(unsaved, (await run(save))?.ids.at(0)));
}

export function drawBox(targets: Targets, { box, corners }: Shape, command?: Command): void {
  saveBox(targets, { ...draftAt(box), corners }, () =>
    api.targets.draw({ sceneId: targets.sceneId, box, corners, command }),
  );
}

export function moveBox(targets: Targets, target: SceneTarget, shape: Shape): void {
  inTurn(() => {
    // A box that was taken hold of while it was being saved has an id by now.
    const moved =
      target.id === DRAFT_ID && targets.selected?.box.join() === target.box.join() ? targets.selected : target;
    if (moved.id === DRAFT_ID) return drawBox(targets, shape);
    saveBox(targets, { ...moved, ...shape, extent: null, prediction: null }, () =>
      api.targets.move({ id: moved.id, ...shape }),
    );
  });
}

export const accepting = (): Command => ({ kind: 'accept', version: status.project?.live?.version });

/** Why the model's answer for the selection cannot be accepted, if it cannot. */
function obstacleToAccepting({ selected, prediction }: Targets): string | undefined {
  if (selected?.decision !== 'open' || (prediction && prediction.classId !== null)) return undefined;
  if (!status.project?.live) return 'There is no live model';
  if (prediction?.possibly) return 'The model only offers this class: Y confirms it';
  return prediction ? 'The model does not know this target' : 'The model has not answered yet';
}

/**
 * Gives a target a command. While stepping through the list the next is then selected, so each key deals with one, and
 * after the last none is, so a key too many does nothing.
 */
export function decide(targets: Targets, command: Command, target = targets.selected): void {
  if (!target) return toast('No target is selected. Click one, or press J for the first in the list.');
  const obstacle = (command.kind === 'accept' || command.kind === 'teach') && obstacleToAccepting(targets);
  if (obstacle) return toast(`${obstacle}. Press L to label it.`);

  if (target.id === DRAFT_ID) {
    if (command.kind === 'remove') targets.select(undefined);
    else drawBox(targets, target, command);
    return;
  }
  if (targets.stepping && command.kind !== 'note') targets.select(targets.neighbourOf(target, 1), { stepping: true });
  void change([target.id], command);
}
