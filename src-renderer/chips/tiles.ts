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

async function summariesOf(ids: number[]): Promise<(ChipSummary | undefined)[]> {
  const found = await api.chips.summaries({ ids });
  return ids.map((id) => found.find((summary) => summary.id === id));
}

const picturesOf = (ids: number[]): Promise<GreyImage[]> =>
  Promise.all(ids.map(async (id) => (await api.chips.details({ id })).image));

export const pictures = perProject(() => new Batches(picturesOf, PICTURES));
export const thumbnails = perProject(() => new Batches((ids: number[]) => api.chips.thumbnails({ ids }), TILES));
export const summaries = perProject(() => new Batches(summariesOf, { ...TILES, stamp: () => status.revision }));
