import { bisect, cumsum, range } from 'd3-array';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import { oneHot } from './losses.ts';

const MAX_ROUNDS = 20;

/** Starts are drawn from this many rows at most, whose distances then come from one product. */
const MAX_CANDIDATES = 2048;

export interface Clusters {
  /** [clusters, features]. None is empty. */
  centres: Tensor2D;
  /** For each row, its cluster. */
  members: number[];
}

/** [rows of a, rows of b]. */
function squaredDistances(a: Tensor2D, b: Tensor2D): Tensor2D {
  return a
    .square()
    .sum(1, true)
    .add(b.square().sum(1))
    .sub(a.matMul(b, false, true).mul(2))
    .relu();
}

/** k-means++: each start is drawn with a chance that grows with its squared distance from those before. */
function startsOf(rows: Tensor2D, count: number, random: () => number): number[] {
  const step = Math.ceil(rows.shape[0] / MAX_CANDIDATES);
  const candidates = range(0, rows.shape[0], step);
  const distances = withTensors(() => squaredDistances(rows.gather(candidates), rows.gather(candidates)).dataSync());
  const nearest = new Float64Array(candidates.length).fill(Number.MAX_SAFE_INTEGER);
  return range(count).map(() => {
    const sums = cumsum(nearest);
    const drawn = Math.min(bisect(sums, random() * sums[sums.length - 1]), sums.length - 1);
    nearest.forEach((distance, i) => (nearest[i] = Math.min(distance, distances[drawn * candidates.length + i])));
    return candidates[drawn];
  });
}

/** Equation 13, by Lloyd's rounds: at most `count` clusters of `rows` [rows, features]. Call it inside a tensor scope. */
export function kMeans(rows: Tensor2D, count: number, random: () => number): Clusters {
  let centres = rows.gather(startsOf(rows, count, random));
  let members: number[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const nearest = Array.from(withTensors(() => squaredDistances(rows, centres).argMin(1).dataSync()));
    if (nearest.every((cluster, row) => cluster === members[row])) break;
    const used = [...new Set(nearest)];
    members = nearest.map((cluster) => used.indexOf(cluster));
    centres = tf.tidy(() => {
      const membership = oneHot(members, used.length);
      return tf.matMul<Tensor2D>(membership.div(membership.sum(0)), rows, true);
    });
  }
  return { centres, members };
}
