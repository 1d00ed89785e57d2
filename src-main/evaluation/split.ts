import { groups, least, sort } from 'd3-array';
import type { Role } from '../../src-preload/shared/terms.ts';
import { digest } from '../digest.ts';
import { DisjointSets } from '../grouping/disjoint-sets.ts';

const TEST_SHARE = 1 / 5;

/** A class with fewer chips or groups needs them all to learn from, and is cross-validated instead. */
const MIN_CHIPS_TO_SPLIT = 15;
const MIN_GROUPS_TO_SPLIT = 5;

/** How far a whole scene or group may take the test chips past their share. */
const OVERSHOOT = 1.5;

/** Of the test chips, those on which a threshold may be chosen by hand. */
const VALIDATION_SHARE = 1 / 3;

export interface Member {
  /** Shared by the chips of one object or one look. It is a digest. */
  group: string;
  sceneKey: string | null;
  role: Role;
  roleOrigin: 'user' | 'free' | 'settled';
}

/** The groups that have chips in more than one class, each with the role that some of those are fixed in. */
export type SharedGroups = ReadonlyMap<string, Role | null>;

/** A number from 0 to 1 that owes nothing to a group's place in the order of keys. */
const lotOf = (group: string, purpose: string): number => parseInt(digest(purpose, group).slice(0, 8), 16) / 2 ** 32;

export const isValidation = (group: string): boolean => lotOf(group, 'validation') < VALIDATION_SHARE;

/** The sets of chips that stay on one side: groups, joined by their scenes unless that would leave only one set. */
function unitsOf<Chip extends Member>(members: Chip[]): Chip[][] {
  const sorted = sort(members, ({ group }) => group);
  const joinedBy = (keys: ('group' | 'sceneKey')[]): Chip[][] => {
    const sets = new DisjointSets(sorted.length);
    for (const key of keys) {
      const lastWith = new Map<string | null, number>();
      sorted.forEach((chip, index) => {
        if (chip[key] !== null) sets.join(index, lastWith.get(chip[key]) ?? index);
        lastWith.set(chip[key], index);
      });
    }
    return groups(sorted, (_, index) => sets.find(index)).map(([, chips]) => chips);
  };
  const orderOf = ([{ sceneKey, group }]: Chip[]): string => (sceneKey === null ? group : digest(sceneKey));
  const byScene = joinedBy(['group', 'sceneKey']);
  return byScene.length > 1 ? sort(byScene, orderOf) : joinedBy(['group']);
}

/**
 * Which of a class's free chips to set aside for testing. Each group stays whole, and so does each scene where there are
 * several, since its chips share their ground. The choice depends on content alone, so one more chip seldom moves another.
 */
export function chooseTestChips<Chip extends Member>(members: Chip[], shared: SharedGroups = new Map()): Set<Chip> {
  const isFree = ({ roleOrigin }: Member): boolean => roleOrigin === 'free';
  const undecided = members.filter(({ roleOrigin }) => roleOrigin !== 'user');
  if (undecided.length < MIN_CHIPS_TO_SPLIT) return new Set();
  if (new Set(undecided.map(({ group }) => group)).size < MIN_GROUPS_TO_SPLIT) return new Set();

  // Every class draws the same lot for a group that they share.
  const sideOf = (chip: Chip): Role | undefined => {
    if (!isFree(chip)) return chip.role;
    if (!shared.has(chip.group)) return undefined;
    return shared.get(chip.group) ?? (lotOf(chip.group, 'test') < TEST_SHARE ? 'test' : 'train');
  };
  const units = unitsOf(members).map((chips) => ({ chips, sides: new Set(chips.flatMap((one) => sideOf(one) ?? [])) }));
  const testGroups = new Set(members.flatMap((chip) => (sideOf(chip) === 'test' ? chip.group : [])));
  for (const chip of members) if (sideOf(chip) === 'train') testGroups.delete(chip.group);
  const chosen = units.flatMap(({ chips, sides }) =>
    sides.has('test') && !sides.has('train')
      ? chips
      : chips.filter((chip) => (isFree(chip) ? testGroups.has(chip.group) : chip.role === 'test')),
  );

  const wanted = Math.round(undecided.length * TEST_SHARE);
  const open = units.flatMap(({ chips, sides }) => (sides.size === 0 ? [chips] : []));
  for (const chips of open) {
    if (chosen.length < wanted && chosen.length + chips.length <= wanted * OVERSHOOT) chosen.push(...chips);
  }
  if (chosen.length === 0) {
    const smallest = least(open, (chips) => chips.length) ?? [];
    if (smallest.length <= members.length / 2) return new Set(smallest);
  }
  const set = chosen.filter(isFree);
  // A class must keep something to learn from.
  return new Set(chosen.length < members.length ? set : []);
}
