import { groups, least, sort } from 'd3-array';
import type { Role } from '../../src-preload/shared/terms.ts';
import { digest } from '../digest.ts';
import { targetKeys, type Placed } from './same-target.ts';

const TEST_SHARE = 1 / 5;

/** A smaller class needs every chip to learn from, and is cross-validated instead. */
const MIN_CHIPS_TO_SPLIT = 15;

/** How far a whole scene may take the test chips past their share. */
const OVERSHOOT = 1.5;

export interface Member extends Placed {
  sceneKey: string | null;
  role: Role;
  roleOrigin: 'user' | 'free' | 'settled';
}

/**
 * Which of a class's free chips to set aside for testing. Where the class has several scenes, each stays whole, since
 * chips of one scene share their ground; in a single scene, each target does. The choice depends on content alone, so
 * one more chip seldom moves another.
 */
export function chooseTestChips<Chip extends Member>(members: Chip[]): Set<Chip> {
  const isFree = ({ roleOrigin }: Member): boolean => roleOrigin === 'free';
  const isFixedTest = (member: Member): boolean => !isFree(member) && member.role === 'test';
  const undecidedCount = members.filter(({ roleOrigin }) => roleOrigin !== 'user').length;
  if (undecidedCount < MIN_CHIPS_TO_SPLIT) return new Set();

  const hasOneScene = new Set(members.map(({ sceneKey, hash }) => sceneKey ?? hash)).size === 1;
  const targets = hasOneScene ? targetKeys(members) : undefined;
  const keyOf = (chip: Chip): string =>
    targets?.get(chip) ?? (chip.sceneKey === null ? chip.hash : digest(chip.sceneKey));
  const scenes = sort(groups(members, keyOf), ([key]) => key).map(([, chips]) => chips);

  const chosen = scenes
    .filter((chips) => chips.some(isFixedTest) && chips.every((chip) => isFree(chip) || isFixedTest(chip)))
    .flat();
  const wanted = Math.round(undecidedCount * TEST_SHARE);
  const elsewhere = members.filter(isFixedTest).length - chosen.filter(isFixedTest).length;
  const open = scenes.filter((chips) => chips.every(isFree));
  for (const chips of open) {
    const count = elsewhere + chosen.length;
    if (count < wanted && count + chips.length <= wanted * OVERSHOOT) chosen.push(...chips);
  }
  if (elsewhere + chosen.length === 0) {
    const smallest = least(open, (chips) => chips.length) ?? [];
    if (smallest.length <= members.length / 2) return new Set(smallest);
  }
  return new Set(chosen.filter(isFree));
}
