// Chips of one type differ more across aspect than types do at one aspect, so no type is a ball about a centre. It is a
// ring, in which each chip has a high affinity to those at the next aspects.

export const NEIGHBOURS = 40;

/** Each chip's most alike anchors, best first. */
export interface Neighbours {
  /** [chips, NEIGHBOURS], ending in -1 where there are fewer anchors. */
  anchors: Int32Array;
  cosines: Float32Array;
  /** [chips]: how much stands out from the ground. */
  energies: Float32Array;
  /** [chips]: how alike its best view is, even where its neighbours were found by its descriptor. */
  viewCosines: Float32Array;
  /** [chips]: 1 where they were. */
  isDescribed: Uint8Array;
}

export const emptyNeighbours = (chipCount: number): Neighbours => ({
  anchors: new Int32Array(chipCount * NEIGHBOURS).fill(-1),
  cosines: new Float32Array(chipCount * NEIGHBOURS),
  energies: new Float32Array(chipCount),
  viewCosines: new Float32Array(chipCount),
  isDescribed: new Uint8Array(chipCount),
});

/** The first `anchorCount` chips are the anchors. */
export interface Graph extends Neighbours {
  anchorCount: number;
}

/** Two chips of bare ground come near this by chance. */
export const CHANCE_COSINE = 0.5;

/** Copies of one picture are told apart no further. */
const MAX_COSINE = 0.99;

/**
 * An affinity falls by a factor of e over a softness, which is this share of the spread in closeness among a chip's neighbours.
 * So noise, which draws them all together, does not join one type to another.
 */
const SOFTNESS_OF_SPREAD = 0.3;

/** Few aspects widen that spread and many narrow it, so the softness has limits: the upper as a share of closeness. */
const MAX_SOFTNESS_OF_CLOSENESS = 0.035;
const MIN_SOFTNESS = 0.06;

/** With the usual 300 chips of a vehicle, so many neighbours are nearly always of the same type. */
export const USUAL_TIGHT_COUNT = 4;

export const closeness = (cosine: number): number => -Math.log(1 - Math.min(cosine, MAX_COSINE));

/**
 * [chips, NEIGHBOURS]: 1 where two chips are as close as each is to its own `tightCount` nearest, and falling fast from
 * there. So a type that was seen at few aspects holds together, and yet does not cling to one that was seen at many.
 */
export function affinitiesOf({ anchors, cosines, energies }: Graph, tightCount = USUAL_TIGHT_COUNT): Float32Array {
  const nth = (chip: number, count: number): number => closeness(cosines[chip * NEIGHBOURS + count - 1]);
  const usual = energies.map((_, chip) => nth(chip, tightCount));
  const spread = energies.map((_, chip) => nth(chip, USUAL_TIGHT_COUNT) - nth(chip, NEIGHBOURS / 2));
  return cosines.map((cosine, at) => {
    if (cosine < CHANCE_COSINE) return 0;
    const chip = Math.floor(at / NEIGHBOURS);
    const tight = Math.max(usual[chip], usual[anchors[at]]);
    const ofSpread = (SOFTNESS_OF_SPREAD * (spread[chip] + spread[anchors[at]])) / 2;
    const softness = Math.max(Math.min(ofSpread, MAX_SOFTNESS_OF_CLOSENESS * tight), MIN_SOFTNESS);
    return Math.exp(-Math.max(tight - closeness(cosine), 0) / softness);
  });
}

/** The sum of a chip's affinities to each kind of neighbour. Those whose kind is `NONE` are left out. */
export function votesFor(
  chip: number,
  { anchors }: Graph,
  affinities: Float32Array,
  kinds: Int32Array,
): Map<number, number> {
  const votes = new Map<number, number>();
  for (let at = chip * NEIGHBOURS; at < (chip + 1) * NEIGHBOURS; at++) {
    const kind = affinities[at] > 0 ? kinds[anchors[at]] : NONE;
    if (kind !== NONE) votes.set(kind, (votes.get(kind) ?? 0) + affinities[at]);
  }
  return votes;
}

/** In place of a label, an answer or a cluster. */
export const NONE = -1;
