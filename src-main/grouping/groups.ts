// Groups the chips that show one object or one look, so that none of them tests a model that learned from another.
import type { Pixels } from '../imagery/pixels.ts';
import { DisjointSets } from './disjoint-sets.ts';
import { HASH_WORDS, perceptualHashOf, resizedCopies } from './resized.ts';
import { shortlistOf, type Shortlist } from './shortlist.ts';
import { CONSTELLATION, correlationAt, peakOffset, signatureOf } from './signature.ts';

/** Textures that correlate this well have the same speckle: they are one look, cut or rendered anew. */
const SAME_LOOK = 0.85;

/** From here on they are one object on two passes. A vehicle that has turned by a degree or two stays below it. */
const SAME_OBJECT = 0.66;

/** Likeness alone joins no more looks than this, so that a sweep of aspects on blank ground cannot become one group. */
const MAX_LOOKS = 24;

/** Landmarks give the shift to within a cell. It is worth refining where this much agrees already. */
const PROMISING = 0.3;

/** A chip's shortlist is given up after so many chips that it does not repeat. */
const MAX_MISSES = 4;

/** For each chip, the lowest-numbered chip of its look, and of its group. A look lies within one group. */
export interface Grouping {
  looks: Int32Array;
  groups: Int32Array;
}

/** What is kept of a chip in order to group it: a short key to search by, and a texture to confirm a match with. */
export interface Description {
  key: Uint8Array;
  texture: Int8Array;
}

const LANDMARK_BYTES = 4 * CONSTELLATION;
const KEY_BYTES = LANDMARK_BYTES + 2 * HASH_WORDS;

export function describeChip(chip: Pixels): Description {
  const { landmarks, texture } = signatureOf(chip);
  const key = new Uint8Array(KEY_BYTES);
  key.set(landmarks);
  key.set(new Uint8Array(perceptualHashOf(chip).buffer), LANDMARK_BYTES);
  return { key, texture };
}

export interface Matches {
  shortlist: Shortlist;
  copies: [number, number][];
}

/** Each chip is matched against those before it alone, so threads can share the chips out. */
export interface MatchingInput {
  /** Those of all chips, one after another. */
  keys: Uint8Array;
  firstNew: number;
  end: number;
}

/** What the chips from `firstNew` up to `end` may repeat. */
export function matchKeys({ keys, firstNew, end }: MatchingInput): Matches {
  const count = keys.length / KEY_BYTES;
  const [landmarks, hashes] = [new Uint8Array(count * LANDMARK_BYTES), new Uint8Array(count * 2 * HASH_WORDS)];
  for (let chip = 0, at = 0; chip < count; chip++, at += KEY_BYTES) {
    landmarks.set(keys.subarray(at, at + LANDMARK_BYTES), chip * LANDMARK_BYTES);
    hashes.set(keys.subarray(at + LANDMARK_BYTES, at + KEY_BYTES), chip * 2 * HASH_WORDS);
  }
  return {
    shortlist: shortlistOf(landmarks, firstNew, end),
    copies: resizedCopies(new Uint16Array(hashes.buffer, 0, end * HASH_WORDS), firstNew),
  };
}

/** The correlation at its peak, which may lie between cells. */
function likenessOf(one: Int8Array, other: Int8Array, dx: number, dy: number): number {
  const first = correlationAt(one, other, dx, dy);
  if (first < PROMISING || first >= SAME_LOOK) return first;
  const at = (x: number, y: number): number => correlationAt(one, other, dx + x, dy + y);
  const gain = (before: number, after: number): number => {
    const offset = peakOffset(before, first, after);
    const peak = first + (offset * (after - before)) / 2 + (offset ** 2 * (before + after - 2 * first)) / 2;
    return Math.max(peak, before, after) / first;
  };
  return first * gain(at(-1, 0), at(1, 0)) * gain(at(0, -1), at(0, 1));
}

export interface GroupingInput extends Matches {
  count: number;
  /** Of the first chips, which were grouped before. Their groups may be joined, but are never split. */
  earlier?: Grouping;
  /** By chip, for those that the shortlist names. */
  textures: Int8Array[];
  /** Pairs that are known to be one object, from where they lie. */
  sameSpot?: [number, number][];
}

export function groupingOf({ count, earlier, shortlist, copies, textures, sameSpot = [] }: GroupingInput): Grouping {
  const [looks, groups] = [new DisjointSets(count), new DisjointSets(count)];
  const lookCounts = new Int32Array(count).fill(1);
  const joinGroups = (one: number, other: number): void => {
    const [a, b] = [groups.find(one), groups.find(other)];
    if (a !== b) lookCounts[groups.join(a, b)] = lookCounts[a] + lookCounts[b];
  };
  const joinLooks = (one: number, other: number): void => {
    if (looks.find(one) === looks.find(other)) return;
    looks.join(one, other);
    joinGroups(one, other);
    lookCounts[groups.find(one)]--;
  };
  earlier?.looks.forEach((look, chip) => joinLooks(chip, look));
  earlier?.groups.forEach((group, chip) => joinGroups(chip, group));
  for (const [one, other] of copies) joinLooks(one, other);
  for (const [one, other] of sameSpot) joinGroups(one, other);

  const alike: { chip: number; other: number; likeness: number }[] = [];
  const tried = new Set<number>();
  for (let i = 0, misses = 0; i < shortlist.length; i += 4) {
    const [chip, other] = [shortlist[i], shortlist[i + 1]];
    if (chip !== shortlist[i - 4]) {
      tried.clear();
      misses = 0;
    }
    const look = looks.find(other);
    if (misses === MAX_MISSES || look === looks.find(chip) || tried.has(look)) continue;
    tried.add(look);
    const likeness = likenessOf(textures[chip], textures[other], shortlist[i + 2], shortlist[i + 3]);
    if (likeness >= SAME_LOOK) joinLooks(chip, other);
    else if (likeness >= SAME_OBJECT) alike.push({ chip, other, likeness });
    else misses++;
  }
  for (const { chip, other } of alike.sort((a, b) => b.likeness - a.likeness)) {
    if (lookCounts[groups.find(chip)] + lookCounts[groups.find(other)] <= MAX_LOOKS) joinGroups(chip, other);
  }
  const names = (sets: DisjointSets): Int32Array => Int32Array.from({ length: count }, (_, chip) => sets.find(chip));
  return { looks: names(looks), groups: names(groups) };
}

/** Each chip's group, from pixels alone, as the place of the group's first chip. */
export function groupsOf(chips: Pixels[]): number[] {
  const described = chips.map(describeChip);
  const matches = matchKeys({ keys: Buffer.concat(described.map(({ key }) => key)), firstNew: 0, end: chips.length });
  return [...groupingOf({ ...matches, count: chips.length, textures: described.map(({ texture }) => texture) }).groups];
}

/** Each chip's fold, given its group. Groups stay whole, and each in turn goes to the fold that has the fewest chips. */
export function foldsOf<Group>(groups: Group[], foldCount: number): number[] {
  const sizes = new Map<Group, number>();
  for (const group of groups) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const filled = new Array<number>(foldCount).fill(0);
  const folds = new Map<Group, number>();
  for (const [group, size] of sizes) {
    const fold = filled.indexOf(Math.min(...filled));
    folds.set(group, fold);
    filled[fold] += size;
  }
  return groups.map((group) => folds.get(group)!);
}
