// What a class keeps of its descriptors.
import { group, range } from 'd3-array';
import { DESCRIPTOR_LENGTH, OPTIONAL_FEATURES } from './layout.ts';

/** Enough to place a class's mean and its share of the covariance. */
export const MAX_EXEMPLARS = 384;

/** Stands for NaN, which a model file may not hold. */
const ABSENT = -1000;

export interface Exemplars {
  /** [exemplars, DESCRIPTOR_LENGTH] */
  descriptors: Float32Array;
  /** [exemplars]: look-alikes share a number, which counts from 0. */
  groups: Uint16Array;
}

export function descriptorAt({ descriptors }: Exemplars, index: number): Float32Array {
  const descriptor = descriptors.slice(index * DESCRIPTOR_LENGTH, (index + 1) * DESCRIPTOR_LENGTH);
  for (let feature = 0; feature < OPTIONAL_FEATURES; feature++)
    if (descriptor[feature] === ABSENT) descriptor[feature] = NaN;
  return descriptor;
}

/** The places of the chips to keep: the first of each group, then the second, and so on, evenly where too many remain. */
export function chosenAmong(groups: number[]): number[] {
  const members = [...group(groups.keys(), (index) => groups[index]).values()];
  const chosen: number[] = [];
  for (let rank = 0; chosen.length < Math.min(groups.length, MAX_EXEMPLARS); rank++) {
    const round = members.flatMap((indices) => indices[rank] ?? []);
    const count = Math.min(round.length, MAX_EXEMPLARS - chosen.length);
    chosen.push(...range(count).map((i) => round[Math.floor((i * round.length) / count)]));
  }
  return chosen;
}

export function exemplarsOf(descriptors: Float32Array[], groups: number[]): Exemplars {
  const chosen = chosenAmong(groups);
  const kept = new Float32Array(chosen.length * DESCRIPTOR_LENGTH);
  chosen.forEach((index, row) => kept.set(descriptors[index], row * DESCRIPTOR_LENGTH));
  const names = [...new Set(chosen.map((index) => groups[index]))];
  return {
    descriptors: kept.map((value) => (Number.isNaN(value) ? ABSENT : value)),
    groups: Uint16Array.from(chosen, (index) => names.indexOf(groups[index])),
  };
}

/** An exemplar that both hold, from a chip that taught both, is kept once. */
export function joinedExemplars(one?: Exemplars, other?: Exemplars): Exemplars | undefined {
  if (!one || !other) return one ?? other;
  const rows = [one, other].flatMap((exemplars, side) =>
    Array.from(exemplars.groups, (number, row) => ({
      descriptor: descriptorAt(exemplars, row),
      number: 2 * number + side,
    })),
  );
  const distinct = [...group(rows, ({ descriptor }) => descriptor.join()).values()].map(([first]) => first);
  return exemplarsOf(
    distinct.map(({ descriptor }) => descriptor),
    distinct.map(({ number }) => number),
  );
}
