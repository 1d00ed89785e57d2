// The range direction of imagery that states none, from the shadows of its targets.
import { sum } from 'd3-array';
import { angleOf, degrees, directionAt, nearestAxis, radians } from '../../src-preload/shared/geometry.ts';
import type { RangeDirection } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { MIN_WITNESSES } from './looks.ts';
import { shadowOf } from './shadow.ts';

/** So many targets place the direction to about a degree. */
const MAX_WITNESSES = 64;

/** After every so many targets, it is asked whether more could change the answer. */
const ROUND = 8;

/** Shadows agree if this share of them lie this near their mean. */
const AGREEMENT = { share: 0.85, withinDeg: 25 };

/** Ships, aircraft and buildings seem to cast one now and then. So half of the targets must agree, or this many. */
const ENOUGH_WITNESSES = 12;

/**
 * Most unstated imagery lies on an axis, where it needs no resampling. A shadow leans with its target's aspect, by more
 * than the recognisers forgive, so it takes many to prove a small angle. The doubt is `ofOneDeg` / √count, within bounds.
 */
const DOUBT = { ofOneDeg: 30, leastDeg: 4, mostDeg: 12 };

const gapDeg = (a: number, b: number): number => Math.abs(((((a - b) % 360) + 540) % 360) - 180);

const meanDeg = (anglesDeg: number[]): number =>
  degrees(
    Math.atan2(
      sum(anglesDeg, (angle) => Math.sin(radians(angle))),
      sum(anglesDeg, (angle) => Math.cos(radians(angle))),
    ),
  );

interface Consensus {
  angleDeg: number;
  offAxisDeg: number;
  count: number;
}

function consensusOf(anglesDeg: number[], targets: number): Consensus | undefined {
  const roughDeg = meanDeg(anglesDeg);
  const agreeing = anglesDeg.filter((angle) => gapDeg(angle, roughDeg) <= AGREEMENT.withinDeg);
  const quorum = Math.max(Math.min(targets / 2, ENOUGH_WITNESSES), MIN_WITNESSES, AGREEMENT.share * anglesDeg.length);
  if (agreeing.length < quorum) return undefined;
  const angleDeg = meanDeg(agreeing);
  return {
    angleDeg,
    offAxisDeg: gapDeg(angleDeg, angleOf(nearestAxis(directionAt(angleDeg)))),
    count: agreeing.length,
  };
}

/** Takes chips of targets that share one look direction, and no more than it needs. Undefined unless they agree. */
export async function rangeDirectionFromShadows(
  chips: Iterable<Chip> | AsyncIterable<Chip>,
): Promise<RangeDirection | undefined> {
  const anglesDeg: number[] = [];
  let targets = 0;
  for await (const chip of chips) {
    const shadow = shadowOf(chip);
    if (shadow) anglesDeg.push(degrees(Math.atan2(shadow[0], -shadow[1])));
    if (++targets % ROUND !== 0) continue;
    const isOnAxis = (consensusOf(anglesDeg, targets)?.offAxisDeg ?? Infinity) < DOUBT.leastDeg / 2;
    const isShadowless = targets > ROUND && anglesDeg.length < targets / ROUND;
    if (isOnAxis || isShadowless || targets === MAX_WITNESSES) break;
  }
  const consensus = consensusOf(anglesDeg, targets);
  if (!consensus) return undefined;
  const direction = directionAt(Math.round(10 * consensus.angleDeg) / 10);
  const doubtDeg = Math.min(Math.max(DOUBT.ofOneDeg / Math.sqrt(consensus.count), DOUBT.leastDeg), DOUBT.mostDeg);
  return consensus.offAxisDeg <= doubtDeg ? nearestAxis(direction) : direction;
}

/** Up to `MAX_WITNESSES` items, in an order of which every beginning is spread evenly: neighbours show like aspects. */
export function witnessesAmong<Item>(items: Item[]): Item[] {
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  const places = new Set<number>();
  for (let i = 0; places.size < Math.min(items.length, MAX_WITNESSES); i++) {
    places.add(Math.floor(((i * goldenRatio) % 1) * items.length));
  }
  return [...places].map((place) => items[place]);
}
