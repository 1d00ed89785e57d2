// Measures discovery against the types that chips really have.
import { greatest, max, rollup, sum } from 'd3-array';
import type { ChipGroup } from '../../src-preload/contract/discovery.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import type { AsJob } from '../../src-main/workflows/discovery/discover.ts';

export const unwatched: AsJob = (work) => work(UNWATCHED);

/** The commonest type in a list, and how many have it. */
export const majorityOf = <Type>(types: Type[]) =>
  greatest(
    rollup(
      types,
      (same) => same.length,
      (type) => type,
    ),
    ([, count]) => count,
  )!;

/**
 * Of the groups proposed as new classes. `purity` is the share of their chips that are of their group's commonest type.
 * `found` is the share of the strangers' chips that are in a group of their type, and `inLargest` in its largest one.
 */
export function measureGroups<Type>(groups: ChipGroup[], typeOf: Map<number, Type>, strangers: Type[]) {
  const fresh = groups
    .filter(({ kind }) => kind === 'new')
    .map(({ ids }) => {
      const [type, right] = majorityOf(ids.map((id) => typeOf.get(id)!));
      return { type, right, size: ids.length };
    });
  const total = [...typeOf.values()].filter((type) => strangers.includes(type)).length;
  const rightOf = (stranger: Type) => fresh.filter(({ type }) => type === stranger).map(({ right }) => right);
  return {
    groups: fresh.length,
    purity: sum(fresh, ({ right }) => right) / sum(fresh, ({ size }) => size),
    found: sum(strangers.flatMap(rightOf)) / total,
    inLargest: sum(strangers, (stranger) => max(rightOf(stranger)) ?? 0) / total,
  };
}
