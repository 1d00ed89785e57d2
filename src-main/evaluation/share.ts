import { rollup, sum } from 'd3-array';
import { wilson } from '../../src-preload/shared/evaluation/wilson.ts';

export interface Share {
  count: number;
  total: number;
  /** How many objects or looks the `total` chips show. */
  groups: number;
  value: number;
  low: number;
  high: number;
}

/** `count` chips of one group, or that are each a group of their own where `group` is null. */
export interface Sample {
  count: number;
  group: string | null;
}

/**
 * The share of the chips that `hitsIn` counts, or null where there are none. The chips of a group stand or fall
 * together, so the interval takes Kish's effective number of trials: that of the groups, or fewer if they are uneven.
 */
export function shareOf<Some extends Sample>(samples: Some[], hitsIn: (sample: Some) => number): Share | null {
  const total = sum(samples, ({ count }) => count);
  if (total === 0) return null;
  const sizes = rollup(
    samples.filter(({ count }) => count > 0),
    (same) => sum(same, ({ count }) => count),
    ({ group }) => group,
  );
  const alone = sizes.get(null) ?? 0;
  sizes.delete(null);
  const count = sum(samples, hitsIn);
  const trials = total ** 2 / (alone + sum(sizes.values(), (size) => size ** 2));
  return { count, total, groups: alone + sizes.size, value: count / total, ...wilson(count / total, trials) };
}
