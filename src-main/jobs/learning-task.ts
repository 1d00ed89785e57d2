// The compute process's side of an update.
import { encode } from 'cbor-x';
import { nextModel, type Step, type Update } from '../recognition/life-cycle.ts';
import { methodNamed } from '../recognition/methods.ts';
import { mapRecords, recordsOf, type Records } from '../recognition/records.ts';
import type { Job } from './job.ts';
import { trainShared } from './shared-training.ts';
import { fetchChips, fetchRecords, type Reference, type Supply } from './supply.ts';

/** One seed for every class, so that what it learns depends on nothing but its chips. */
const SEED = 1;

/** Chips are named by their ids. */
export interface LearningOrder extends Omit<Update<number, Reference>, 'seed'> {
  method: string;
  /** Under which the training of shared data keeps its checkpoint. */
  checkpointKey: string;
}

export interface LearningResult {
  /** What is new comes as CBOR, and what stands as it was by its id. */
  records: Records<Uint8Array | string>;
  provisional: boolean[];
  seconds: number;
}

export async function learn(
  { method, checkpointKey, ...order }: LearningOrder,
  report: Job['report'],
  supply: Supply,
): Promise<LearningResult> {
  const steps = { classes: order.classes, background: order.background };
  const references = [
    order.shared,
    ...recordsOf(steps).flatMap(({ ready, earlier = [] }) => [ready, ...earlier]),
  ].filter((reference) => reference !== undefined);
  const [recogniser, stored] = await Promise.all([methodNamed(method).load(), fetchRecords(references, supply)]);
  const loaded = ({ ready, earlier, ...step }: Step<number, Reference>): Step<number> => ({
    ...step,
    ready: ready && stored(ready),
    earlier: earlier?.map(stored),
  });

  let sharedSeconds = 0;
  const { model, provisional, seconds } = await nextModel(
    recogniser,
    { ...order, ...mapRecords(steps, loaded), shared: order.shared && stored(order.shared), seed: SEED },
    {
      read: (ids) => fetchChips(ids, supply),
      async trainShared(classes) {
        const training = { key: checkpointKey, method, settings: order.settings, classes, seed: SEED };
        const trained = await trainShared(training, report);
        sharedSeconds = trained.seconds;
        return trained.data;
      },
      report,
    },
  );
  const oldIds = new Set(references.map(({ id }) => id));
  const records = mapRecords(model, ({ id, data }) => (oldIds.has(id) ? id : encode(data)));
  return { records, provisional, seconds: sharedSeconds + seconds };
}
