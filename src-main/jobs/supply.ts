// A compute task fetches chips and models piece by piece, so that no one message holds up the main process.
import { decode } from 'cbor-x';
import type { Patch } from '../detection/learned/detector.ts';
import type { TrainingChip, Stored } from '../recognition/recogniser.ts';

/** The main process's side. */
export interface Supplier {
  /** A method's data, as CBOR. */
  data?: (id: string) => Uint8Array;
  /** The first one or more of these chips: as many as are quickly read. */
  chips?: (ids: number[]) => TrainingChip[];
  /** One or more of a detector's training patches, from this one on. */
  patches?: (from: number) => Patch[];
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

/**
 * Models share most of their records. Each is decoded once while any model holds it, so that a method may key a cache by
 * its data.
 */
const decoded = new Map<string, WeakRef<Stored>>();

/** The last model is held, since a scorer of it usually comes next. */
const held: { last?: Map<string, Stored> } = {};

/** Returns a way to look each of the records up. */
export async function fetchRecords(references: Reference[], supply: Supply): Promise<(one: Reference) => Stored> {
  for (const [id, record] of decoded) if (!record.deref()) decoded.delete(id);
  const records = new Map<string, Stored>();
  for (const { id, revision } of references) {
    const record = decoded.get(id)?.deref() ?? { id, revision, data: decode(await supply('data', id)) as unknown };
    decoded.set(id, new WeakRef(record));
    records.set(id, record);
  }
  held.last = records;
  return ({ id }) => records.get(id)!;
}
