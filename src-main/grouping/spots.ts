// Knows two chips for one object by where they lie: in one image, or on the ground on two passes.
import { group } from 'd3-array';
import Flatbush from 'flatbush';
import type { Box } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { surfacePointAt, type Vector } from '../imagery/geolocation/earth.ts';

export interface Spot {
  /** For a chip that was cut about a box. */
  inImage?: { image: string; box: Box };
  /** Its centre in the Earth's frame, in metres, and how near another centre must be to lie on the same object. */
  onGround?: { at: Vector; radiusM: number };
}

/** A chip with no box is taken to be about this many times as wide as its target. */
const CHIP_TO_TARGET = 8;

export function groundSpotOf({ centre, box, width, height }: Chip): Spot['onGround'] {
  if (!centre) return undefined;
  const size = box ?? { width: width / CHIP_TO_TARGET, height: height / CHIP_TO_TARGET };
  const radiusM = Math.min(size.width * centre.spacingM.x, size.height * centre.spacingM.y) / 2;
  return { at: surfacePointAt(centre), radiusM };
}

type Pair = [number, number];

/** Each new chip with the chips whose centre lies in its box, or in whose box its own centre lies. */
function centresWithin(boxes: { chip: number; box: Box }[], firstNew: number): Pair[] {
  if (boxes.length < 2 || boxes.at(-1)!.chip < firstNew) return [];
  const centres = new Flatbush(boxes.length);
  for (const { box } of boxes) centres.add((box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
  centres.finish();
  return boxes.flatMap(({ chip, box }) =>
    centres
      .search(...box)
      .map((index): Pair => [chip, boxes[index].chip])
      .filter(([, other]) => other !== chip && Math.max(chip, other) >= firstNew),
  );
}

/** The pairs of chips on one spot, of which at least one is new. */
export function sameSpots(spots: (Spot | null)[], firstNew: number): Pair[] {
  const boxed = spots.flatMap((spot, chip) => (spot?.inImage ? { ...spot.inImage, chip } : []));
  const inImages = [...group(boxed, ({ image }) => image).values()].flatMap((same) => centresWithin(same, firstNew));

  const located = spots.flatMap((spot, chip) => {
    if (!spot?.onGround) return [];
    const { at, radiusM } = spot.onGround;
    return { chip, box: [at[0] - radiusM, at[1] - radiusM, at[0] + radiusM, at[1] + radiusM] satisfies Box };
  });
  // The smaller radius counts, so that a ship does not take in the boats beside it.
  const onGround = centresWithin(located, firstNew).filter((pair) => {
    const [one, other] = pair.map((chip) => spots[chip]!.onGround!);
    return Math.hypot(...one.at.map((value, axis) => value - other.at[axis])) <= Math.min(one.radiusM, other.radiusM);
  });
  return [...inImages, ...onGround];
}
