// A compute task fetches chips and models piece by piece, so that no one message holds up the main process.
import { decode } from 'cbor-x';
import type { TrainingChip, Stored } from '../recognition/recogniser.ts';

/** The main process's side. */
export interface Supplier {
  /** A method's data, as CBOR. */
  data: (id: string) => Uint8Array;
  /** The first one or more of these chips: as many as are quickly read. */
  chips?: (ids: number[]) => TrainingChip[];
}

/** The task's side. */
export type Supply = <Kind extends keyof Supplier>(
  kind: Kind,
  wanted: Parameters<Required<Supplier>[Kind]>[0],
) => Promise<ReturnType<Required<Supplier>[Kind]>>;

/** A record of a model, by name. */
export type Reference = Omit<Stored, 'data'>;

const MAX_ASKED_CHIPS = 256;

export async function fetchChips(ids: number[], supply: Supply): Promise<TrainingChip[]> {
  const chips: TrainingChip[] = [];
  while (chips.length < ids.length)
    chips.push(...(await supply('chips', ids.slice(chips.length, chips.length + MAX_ASKED_CHIPS))));
  return chips;
}

/** Those of the last model that was fetched, most of which the next one has too. */
let lastFetched = new Map<string, unknown>();

/** Returns a way to look each of the records up. */
export async function fetchRecords(references: Reference[], supply: Supply): Promise<(one: Reference) => Stored> {
  const fetched = new Map<string, unknown>();
  for (const { id } of references) fetched.set(id, lastFetched.get(id) ?? decode(await supply('data', id)));
  lastFetched = fetched;
  return ({ id, revision }) => ({ id, revision, data: fetched.get(id) });
}
