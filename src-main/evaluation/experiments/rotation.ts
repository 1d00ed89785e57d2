// Test chips as they lie in a north-up product, or in another vendor's layout.
import { range, shuffler } from 'd3-array';
import { angleOf, directionAt, radians } from '../../../src-preload/shared/geometry.ts';
import { ASSUMED_GEOMETRY, type RangeDirection } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { amplitudeOf } from '../../imagery/pixels.ts';
import { rangeDirectionFromShadows, witnessesAmong } from '../../preprocess/range-direction.ts';
import type { TargetClass } from './data-sets.ts';
import type { Alteration, Laboratory } from './laboratory.ts';
import { percentOf } from './metrics.ts';
import type { Trial } from './trials.ts';

/** As many targets as a folder or a scene might hold. */
const LOOK_CHIPS = 40;

/** The chip on a grid that is turned by `turnDeg`, as a map projection leaves it, with no word of the angle. */
export function rotated(chip: Chip, turnDeg: number): Chip {
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  const { width, height } = chip;
  const source = amplitudeOf(chip, chip.geometry.scale);
  // Bilinear, as most geocoding is: it blurs, and owes nothing to the kernel that turns the chip back.
  const values = new Float32Array(width * height).map((_, i) => {
    const [right, down] = [(i % width) - (width - 1) / 2, Math.floor(i / width) - (height - 1) / 2];
    const [x, y] = [(width - 1) / 2 + cos * right + sin * down, (height - 1) / 2 - sin * right + cos * down];
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return NaN;
    const at = Math.floor(y) * width + Math.floor(x);
    const upper = source[at] + (x % 1) * (source[at + 1] - source[at]);
    const lower = source[at + width] + (x % 1) * (source[at + width + 1] - source[at + width]);
    return upper + (y % 1) * (lower - upper);
  });
  return { width, height, values, geometry: { ...chip.geometry, scale: 'amplitude', rangeDirection: undefined } };
}

/** The test chips are dealt into looks, each of which is turned by an angle of its own. */
export async function anyAngle(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const random = lab.random('rotation');
  const chips = shuffler(random)(classes.flatMap(({ test }) => test));
  const lookOf = new Map<Chip, { turnDeg: number; estimated?: RangeDirection }>();
  for (const first of range(0, chips.length, LOOK_CHIPS)) {
    const [look, turnDeg] = [chips.slice(first, first + LOOK_CHIPS), 360 * random()];
    const estimated = await rangeDirectionFromShadows(witnessesAmong(look).map((chip) => rotated(chip, turnDeg)));
    for (const chip of look) lookOf.set(chip, { turnDeg, estimated });
  }

  const turned =
    (directionOf: (chip: Chip) => RangeDirection | undefined): Alteration =>
    (chip) => {
      const { geometry, ...pixels } = rotated(chip, lookOf.get(chip)!.turnDeg);
      return { ...pixels, geometry: { ...geometry, rangeDirection: directionOf(chip) } };
    };
  const stated = (chip: Chip): RangeDirection =>
    directionAt(angleOf(chip.geometry.rangeDirection ?? ASSUMED_GEOMETRY.rangeDirection) + lookOf.get(chip)!.turnDeg);
  const namedRightly = async (alter?: Alteration): Promise<number> =>
    percentOf(await lab.test(classes, classes, alter), ({ right, known }) => right && known >= 0);
  return {
    figures: [
      ['named rightly, unaltered', await namedRightly()],
      ['named rightly, angle stated', await namedRightly(turned(stated))],
      ['named rightly, angle estimated', await namedRightly(turned((chip) => lookOf.get(chip)!.estimated))],
    ],
  };
}
