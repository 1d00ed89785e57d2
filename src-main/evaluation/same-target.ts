import { group, least, sort } from 'd3-array';
import type { Box } from '../../src-preload/shared/terms.ts';

export interface Placed {
  hash: string;
  /** The file that it is from, and its box there. */
  source: string;
  box: Box;
}

const holdsCentre = ([x0, y0, x1, y1]: Box, [left, top, right, bottom]: Box): boolean =>
  2 * x0 <= left + right && left + right <= 2 * x1 && 2 * y0 <= top + bottom && top + bottom <= 2 * y1;

/**
 * A key for each chip, which the chips of one target share: those of one file of which one's box holds the other's
 * centre. They differ by a shift alone, so neither may test a model that learned from the other.
 */
export function targetKeys<Chip extends Placed>(chips: Chip[]): Map<Chip, string> {
  const targets = new Map(chips.map((chip) => [chip, [chip]]));
  for (const inFile of group(chips, ({ source }) => source).values()) {
    let reaching: Chip[] = [];
    for (const chip of sort(inFile, ({ box }) => box[0])) {
      reaching = reaching.filter(({ box }) => box[2] >= chip.box[0]);
      for (const other of reaching) {
        if (!holdsCentre(chip.box, other.box) && !holdsCentre(other.box, chip.box)) continue;
        const joined = [...new Set([...targets.get(chip)!, ...targets.get(other)!])];
        for (const member of joined) targets.set(member, joined);
      }
      reaching.push(chip);
    }
  }
  return new Map(chips.map((chip) => [chip, least(targets.get(chip)!, ({ hash }) => hash)!.hash]));
}

/** Each chip's fold for cross-validation. Targets are dealt out in turn. */
export function foldsOf(chips: Placed[], count: number): number[] {
  const keys = [...targetKeys(chips).values()];
  const places = new Map([...new Set(keys)].map((key, place) => [key, place]));
  return keys.map((key) => places.get(key)! % count);
}
