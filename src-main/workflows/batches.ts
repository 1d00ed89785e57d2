import { range } from 'd3-array';

export function batchesOf<Item>(items: Item[], size: number): Item[][] {
  return range(0, items.length, size).map((start) => items.slice(start, start + size));
}
