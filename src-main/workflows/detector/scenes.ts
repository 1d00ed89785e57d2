// What the analyst's work says of each scene, and which scenes teach the detector and which test it.
import { group, rollup, sort } from 'd3-array';
import type { Role } from '../../../src-preload/shared/terms.ts';
import { overlapOf } from '../../../src-preload/shared/boxes.ts';
import { indexOfBoxes } from '../../detection/precision.ts';
import type { SceneTruth } from '../../detection/truth.ts';
import { digest } from '../../digest.ts';
import { stampOf } from '../../imagery/stamp.ts';
import type { Project } from '../../store/project.ts';
import type { JudgedTarget } from '../../store/scene-targets.ts';
import type { Scene } from '../../store/scenes.ts';

/** Of the reviewed scenes that the user has given no role. Fewer than `from` are all needed to learn from. */
const HELD_OUT = { share: 0.1, most: 40, from: 3 };

const REPEAT_OVERLAP = 0.7;

export interface KnownScene extends Scene, SceneTruth {
  targets: JudgedTarget[];
  /** The role that the user has given to at least half of its targets. */
  role: Role | null;
}

/** A box that a person drew, imported or confirmed is a target, with or without a class. */
function verdictOn({ decision, origin }: JudgedTarget): 'target' | 'dismissed' | 'undecided' | 'unseen' {
  if (decision === 'not-target') return 'dismissed';
  if (decision === 'unsure') return 'undecided';
  return decision === 'labelled' || origin !== 'detected' ? 'target' : 'unseen';
}

/** At least half of them, and at least one. */
export const isMostly = (targets: JudgedTarget[], is: (target: JudgedTarget) => boolean): boolean =>
  2 * targets.filter(is).length >= Math.max(targets.length, 1);

/** A scene that came twice, under two names, may have two boxes about each target. */
function withoutRepeats(targets: JudgedTarget[]): JudgedTarget[] {
  const near = indexOfBoxes(targets.map(({ box }) => box));
  return targets.filter(({ box }, index) =>
    near(box).every((other) => other >= index || overlapOf(box, targets[other].box) < REPEAT_OVERLAP),
  );
}

/** The scenes of which anything is known and whose files are there, in an order that depends on their content alone. */
export function knownScenes(project: Project): KnownScene[] {
  const byScene = group(project.sceneTargets.judged(), ({ sceneId }) => sceneId);
  const known = project.scenes.all().flatMap((scene): KnownScene[] => {
    const {
      target: boxed = [],
      dismissed = [],
      undecided = [],
      unseen = [],
    } = Object.groupBy(byScene.get(scene.id) ?? [], verdictOn);
    const [targets, reviewed] = [withoutRepeats(boxed), project.areas.reviewed(scene)];
    if (targets.length + dismissed.length + reviewed.length === 0 || stampOf(scene.path) === undefined) return [];
    const role = (['test', 'train'] as const).find((one) => isMostly(boxed, ({ givenRole }) => givenRole === one));
    // Annotations list every target. Elsewhere, a detection that nobody has looked at may be one.
    const open = scene.annotated ? undecided : [...undecided, ...unseen];
    const [dismissedBoxes, openBoxes] = [dismissed, open].map((some) => some.map(({ box }) => box));
    return [{ ...scene, targets, dismissed: dismissedBoxes, undecided: openBoxes, reviewed, role: role ?? null }];
  });
  return sort(known, ({ fingerprint }) => digest('held out', fingerprint));
}

/** The same scene, in which some targets count neither way. */
export function withoutTargets(scene: KnownScene, isLeftOut: (target: JudgedTarget) => boolean): KnownScene {
  const undecided = [...scene.undecided, ...scene.targets.filter(isLeftOut).map(({ box }) => box)];
  return { ...scene, targets: scene.targets.filter((target) => !isLeftOut(target)), undecided };
}

/**
 * The user's test scenes never teach. Where there are none, a few that the live detector has not `seen` stand in,
 * by preference ones that repeat no other.
 */
export function splitScenes(
  scenes: KnownScene[],
  seen: ReadonlySet<string>,
): Record<'training' | 'heldOut', KnownScene[]> {
  let heldOut = scenes.filter(({ role }) => role === 'test');
  const free = scenes.filter(
    ({ role, reviewed, targets }) => role === null && reviewed.length > 0 && targets.length > 0,
  );
  if (heldOut.length === 0 && free.length >= HELD_OUT.from) {
    const count = Math.min(Math.max(Math.round(HELD_OUT.share * free.length), 1), HELD_OUT.most);
    const shown = scenes.flatMap(({ targets }) => [...new Set(targets.map(({ group }) => group))]);
    const scenesShowing = rollup(
      shown,
      ({ length }) => length,
      (key) => key,
    );
    const isShared = ({ group }: JudgedTarget): boolean => group !== null && scenesShowing.get(group)! > 1;
    const unseen = sort(
      free.filter(({ fingerprint }) => !seen.has(fingerprint)),
      (scene) => Number(isMostly(scene.targets, isShared)),
    );
    // What is new must teach too, so at most half of it is held out.
    heldOut = unseen.slice(0, Math.min(count, Math.ceil(unseen.length / 2)));
  }
  const training = scenes.filter((scene) => !heldOut.includes(scene));
  return { training: training.map((scene) => withoutTargets(scene, ({ givenRole }) => givenRole === 'test')), heldOut };
}

export function truthOf({ targets, dismissed, undecided, reviewed }: KnownScene): SceneTruth {
  return { targets: targets.map(({ box, corners }) => ({ box, corners })), dismissed, undecided, reviewed };
}

/** Differs wherever the scenes do, or how they are read, or what is said of them. */
export const digestOf = (scenes: KnownScene[]): string =>
  digest(...scenes.map((scene) => JSON.stringify([scene.fingerprint, scene.options, truthOf(scene)])));
