// Averages chips that show the same view of a target, so that a class keeps a bounded number of prototypes and no chip.
import { greatest, range, sum } from 'd3-array';
import { withTensors } from '../../tensor/scope.ts';
import { tf } from '../../tensor/tensorflow.ts';
import { emptyField, FIELD_REACH, placeOf, type Field } from './field.ts';
import type { Views } from './class-model.ts';
import { SHIFTS, Window } from './window.ts';

export interface Prototype {
  field: Field;
  chipCount: number;
  /** The places of those of its chips that are being learned now. */
  members: number[];
}

/** A class's prototypes as fields again. With `most`, an even choice of no more than so many. */
export function prototypesOf({ extent, atoms, chipCounts }: Views, most = Infinity): Prototype[] {
  const window = new Window(extent);
  return range(0, chipCounts.length, Math.ceil(chipCounts.length / most) || 1).map((i) => ({
    field: window.painted(atoms.subarray(i * window.size)),
    chipCount: chipCounts[i],
    members: [],
  }));
}

/** How each field is best laid onto each other one: [moved, fixed], row by row. */
interface Alignments {
  cosines: Float32Array;
  /** 2 · shift, plus 1 where the shifted field is then mirrored. */
  poses: Uint8Array;
  /** [fields]: the length of each in the window. */
  lengths: number[];
}

function alignmentsOf(fields: Field[], window: Window): Alignments {
  const count = fields.length;
  const views = new Float32Array(count * window.size);
  const read = (shift: number): number[] =>
    fields.map((field, i) => Math.sqrt(window.read(field, shift, views, i * window.size)) || 1);
  const lengths = read(0);
  const fixed = tf.tensor2d(window.withMirrorImages(views), [2 * count, window.size]);
  const cosines = new Float32Array(count * count).fill(-1);
  const poses = new Uint8Array(count * count);
  for (let shift = 0; shift < SHIFTS.length; shift++) {
    const movedLengths = read(shift);
    const dots = withTensors(() => tf.tensor2d(views, [count, window.size]).matMul(fixed, false, true).dataSync());
    for (let moved = 0, at = 0; moved < count; moved++) {
      for (let mirrored = 0; mirrored < 2; mirrored++) {
        for (let other = 0, pair = moved * count; other < count; other++, pair++) {
          const cosine = dots[at++] / (movedLengths[moved] * lengths[other]);
          if (cosine <= cosines[pair]) continue;
          cosines[pair] = cosine;
          poses[pair] = 2 * shift + mirrored;
        }
      }
    }
  }
  fixed.dispose();
  return { cosines, poses, lengths };
}

/** Ward's clustering of weighted unit vectors, down to `wanted` groups of their indices. */
function clustered(cosines: Float32Array, chipCounts: number[], wanted: number): number[][] {
  const count = chipCounts.length;
  const weights = [...chipCounts];
  const costs = cosines.map((cosine, pair) => {
    const a = Math.floor(pair / count);
    const b = pair % count;
    return ((1 - Math.max(cosine, cosines[b * count + a])) * weights[a] * weights[b]) / (weights[a] + weights[b]);
  });
  const groups = range(count).map((index) => [index]);
  const live = range(count);
  while (live.length > wanted) {
    let [a, b, least] = [0, 0, Infinity];
    for (let i = 0; i < live.length; i++) {
      for (let j = 0, row = live[i] * count; j < i; j++) {
        if (costs[row + live[j]] >= least) continue;
        a = live[j];
        b = live[i];
        least = costs[row + a];
      }
    }
    live.splice(live.indexOf(b), 1);
    for (const k of live) {
      const toBoth =
        (weights[a] + weights[k]) * costs[a * count + k] + (weights[b] + weights[k]) * costs[b * count + k];
      costs[a * count + k] = costs[k * count + a] =
        (toBoth - weights[k] * least) / (weights[a] + weights[b] + weights[k]);
    }
    weights[a] += weights[b];
    groups[a].push(...groups[b]);
  }
  return live.map((index) => groups[index]);
}

function addPosed(total: Field, field: Field, pose: number, weight: number): void {
  const shift = SHIFTS[pose >> 1];
  const side = pose & 1 ? -1 : 1;
  const reach = FIELD_REACH - 1 - Math.max(Math.abs(shift.x), Math.abs(shift.y));
  for (let y = -reach; y <= reach; y++) {
    const to = placeOf(0, y);
    const from = placeOf(shift.x, y + shift.y);
    for (let x = -reach; x <= reach; x++) total[to + x] += weight * field[from + side * x];
  }
}

/** At most `wanted` prototypes, each the mean of some of the given ones, aligned on the most central of them. */
export function merged(prototypes: Prototype[], wanted: number, window: Window): Prototype[] {
  const count = prototypes.length;
  if (count <= wanted) return prototypes;
  const chipCounts = prototypes.map((prototype) => prototype.chipCount);
  const fields = prototypes.map((prototype) => prototype.field);
  const { cosines, poses, lengths } = alignmentsOf(fields, window);
  return clustered(cosines, chipCounts, wanted).map((group) => {
    if (group.length === 1) return prototypes[group[0]];
    const anchor = greatest(group, (fixed) =>
      sum(group, (moved) => chipCounts[moved] * cosines[moved * count + fixed]),
    )!;
    const field = emptyField();
    const chipCount = sum(group, (member) => chipCounts[member]);
    for (const member of group) {
      const weight = (chipCounts[member] / chipCount) * (lengths[anchor] / lengths[member]);
      addPosed(field, fields[member], poses[member * count + anchor], weight);
    }
    return { field, chipCount, members: group.flatMap((member) => prototypes[member].members) };
  });
}
