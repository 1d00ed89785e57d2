// The compute process's side of discovery. It keeps one index at a time.
import type { Chip } from '../imagery/chip.ts';
import type { Neighbours } from '../recognition/discovery/graph.ts';
import { NeighbourIndex } from '../recognition/discovery/neighbours.ts';

let held: { key: string; index: NeighbourIndex } | undefined;

export function dropAnchors(key: string): void {
  if (held?.key !== key) return;
  held.index.dispose();
  held = undefined;
}

/** False if the earlier anchors of this `key` were lost, with the process that held them. */
export function addAnchors({ key, isFirst, chips }: { key: string; isFirst: boolean; chips: Chip[] }): boolean {
  if (isFirst) {
    if (held) dropAnchors(held.key);
    held = { key, index: new NeighbourIndex(chips) };
  } else if (held?.key === key) {
    held.index.add(chips);
  }
  return held?.key === key;
}

/** Nothing if the anchors were lost. */
export function findNeighbours({
  key,
  chips,
  own,
}: {
  key: string;
  chips: Chip[];
  own: number[];
}): Neighbours | undefined {
  return held?.key === key ? held.index.search(chips, own) : undefined;
}
