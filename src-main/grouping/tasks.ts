// The three steps of grouping a project's chips, as worker tasks.
import { sum } from 'd3-array';
import type { Chip } from '../imagery/chip.ts';
import {
  describeChip,
  groupingOf,
  matchKeys,
  type Description,
  type Grouping,
  type GroupingInput,
  type Matches,
  type MatchingInput,
} from './groups.ts';
import { TEXTURE_BYTES } from './signature.ts';
import { groundSpotOf, sameSpots, type Spot } from './spots.ts';

export function describeChips(chips: Chip[]): (Description & Pick<Spot, 'onGround'>)[] {
  return chips.map((chip) => ({ ...describeChip(chip), onGround: groundSpotOf(chip) }));
}

export interface Shortlisted extends Matches {
  /** The chips whose textures are needed. */
  wanted: number[];
}

export function shortlistChips(input: MatchingInput): Shortlisted {
  const matches = matchKeys(input);
  const isWanted = new Uint8Array(input.end);
  for (let i = 0; i < matches.shortlist.length; i += 4)
    isWanted[matches.shortlist[i]] = isWanted[matches.shortlist[i + 1]] = 1;
  return { ...matches, wanted: [...isWanted.keys()].filter((chip) => isWanted[chip]) };
}

interface Confirming extends Required<Pick<GroupingInput, 'earlier'>> {
  /** In the order of their chips. */
  parts: Matches[];
  spots: (string | null)[];
  wanted: number[];
  /** Those of the wanted chips, one after another. */
  textures: Int8Array;
}

export function confirmGroups({ parts, spots, earlier, wanted, textures }: Confirming): Grouping {
  const byChip = new Array<Int8Array>(spots.length);
  wanted.forEach((chip, i) => (byChip[chip] = textures.subarray(i * TEXTURE_BYTES, (i + 1) * TEXTURE_BYTES)));
  const shortlist = new Int32Array(sum(parts, (part) => part.shortlist.length));
  parts.reduce((at, part) => (shortlist.set(part.shortlist, at), at + part.shortlist.length), 0);
  const places = spots.map((spot) => JSON.parse(spot ?? 'null') as Spot | null);
  return groupingOf({
    count: spots.length,
    earlier,
    shortlist,
    copies: parts.flatMap(({ copies }) => copies),
    textures: byChip,
    sameSpot: sameSpots(places, earlier.groups.length),
  });
}
