import { SvelteMap } from 'svelte/reactivity';
import type { ChipSummary, GreyImage } from '../../src-preload/contract/chips.ts';
import { api } from '../core/api.ts';
import { Batches } from '../core/query.svelte.ts';
import { perProject, status } from '../core/status.svelte.ts';

/**
 * A batch fills a usual window, yet a jump of the scroll bar never waits long behind other chips.
 * What is kept fills several screens of the smallest tiles on a large display: some tens of megabytes.
 */
const TILES = { size: 128, kept: 6000 };

/** A whole chip may hold a million pixels. */
const PICTURES = { size: 4, kept: 16 };

/** A chip is drawn anew when its box is moved or its scale is set. Only its summary tells of that. */
const redrawings = perProject(() => ({ seen: new Map<number, string>(), latest: new SvelteMap<number, string>() }));

function noteRedrawings(summaries: ChipSummary[]): void {
  const { seen, latest } = redrawings();
  for (const { id, picture } of summaries) {
    if ((seen.get(id) ?? picture) !== picture) latest.set(id, picture);
    seen.set(id, picture);
  }
}

const stamp = (id: number): unknown => redrawings().latest.get(id);

/** With the answers of an evaluation, or else of the live model. */
export function summariesIn(evaluationId?: number): Batches<number, ChipSummary> {
  async function fetch(ids: number[]): Promise<(ChipSummary | undefined)[]> {
    const found = await api.chips.summaries({ ids, evaluationId });
    noteRedrawings(found);
    return ids.map((id) => found.find((summary) => summary.id === id));
  }
  return new Batches(fetch, { ...TILES, stamp: () => status.revision });
}

const picturesOf = (ids: number[]): Promise<GreyImage[]> =>
  Promise.all(ids.map(async (id) => (await api.chips.details({ id })).image));

export const pictures = perProject(() => new Batches(picturesOf, { ...PICTURES, stamp }));
export const thumbnails = perProject(
  () => new Batches((ids: number[]) => api.chips.thumbnails({ ids }), { ...TILES, stamp }),
);
export const liveSummaries = perProject(() => summariesIn());
