// The three steps of grouping a project's chips, as worker tasks.
import type { Chip } from '../imagery/chip.ts';
import { describeChip, groupingOf, matchKeys, type Description, type Grouping, type GroupingInput } from './groups.ts';
import { TEXTURE_BYTES } from './signature.ts';
import { groundSpotOf, sameSpots, type Spot } from './spots.ts';

export function describeChips(chips: Chip[]): (Description & Pick<Spot, 'onGround'>)[] {
  return chips.map((chip) => ({ ...describeChip(chip), onGround: groundSpotOf(chip) }));
}

export type Shortlisted = Pick<GroupingInput, 'shortlist' | 'copies' | 'sameSpot'> & {
  /** The chips whose textures are needed. */
  wanted: number[];
};

export function shortlistChips(input: { keys: Uint8Array; spots: (string | null)[]; firstNew: number }): Shortlisted {
  const matches = matchKeys(input);
  const spots = input.spots.map((spot) => JSON.parse(spot ?? 'null') as Spot | null);
  const isWanted = new Uint8Array(spots.length);
  for (let i = 0; i < matches.shortlist.length; i += 4)
    isWanted[matches.shortlist[i]] = isWanted[matches.shortlist[i + 1]] = 1;
  const wanted = [...isWanted.keys()].filter((chip) => isWanted[chip]);
  return { ...matches, sameSpot: sameSpots(spots, input.firstNew), wanted };
}

/** `textures` holds those of the wanted chips, one after another. */
export function confirmGroups({
  wanted,
  textures,
  ...rest
}: Shortlisted & Pick<GroupingInput, 'count' | 'earlier'> & { textures: Int8Array }): Grouping {
  const byChip = new Array<Int8Array>(rest.count);
  wanted.forEach((chip, i) => (byChip[chip] = textures.subarray(i * TEXTURE_BYTES, (i + 1) * TEXTURE_BYTES)));
  return groupingOf({ ...rest, textures: byChip });
}
