// The compute process's side of scoring. It keeps the latest models loaded, and fetches any other.
import { range, sort } from 'd3-array';
import type { Settings } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import type { Frame } from '../preprocess/frame.ts';
import { methodNamed } from '../recognition/methods.ts';
import type { ClassModel, Embedding, LoadedModel, Reconstruction, Scorer } from '../recognition/recogniser.ts';
import { mapRecords, recordsOf, type Records } from '../recognition/records.ts';
import { fetchRecords, type Reference, type Supply } from './supply.ts';

/** The live model, a candidate and one more. */
const MAX_LOADED_MODELS = 3;

/** All that a model's scores depend on. */
export interface ModelOutline extends Records<Reference> {
  method: string;
  revision: number;
  settings: Settings;
}

/** The one that was used last comes last. */
const scorers = new Map<string, Scorer>();

async function load(model: ModelOutline, supply: Supply): Promise<Scorer> {
  const [recogniser, stored] = await Promise.all([
    methodNamed(model.method).load(),
    fetchRecords(recordsOf(model), supply),
  ]);
  return recogniser.scorer({ ...model, ...mapRecords(model, stored) } as LoadedModel);
}

/** Tasks take turns, so that no model is loaded twice, or dropped while it is in use. */
let lastTurn: Promise<unknown> = Promise.resolve();

function withScorer<Result>(model: ModelOutline, supply: Supply, use: (scorer: Scorer) => Result): Promise<Result> {
  const turn = lastTurn.then(async () => {
    const key = JSON.stringify(model);
    const scorer = scorers.get(key) ?? (await load(model, supply));
    scorers.delete(key);
    scorers.set(key, scorer);
    for (const [oldKey, old] of [...scorers].slice(0, -MAX_LOADED_MODELS)) {
      old.dispose();
      scorers.delete(oldKey);
    }
    return use(scorer);
  });
  lastTurn = turn.catch(() => undefined);
  return turn;
}

export interface Score {
  /** The place of the best class in the model. */
  best: number;
  known: number;
  confidence: number;
  possibly: boolean;
}

export function predict(
  { model, chips }: { model: ModelOutline; chips: Chip[] },
  _: unknown,
  supply: Supply,
): Promise<Score[]> {
  return withScorer(model, supply, (scorer) =>
    scorer.predict(chips).map(({ best, known, probabilities, possibly = false }) => ({
      best,
      known,
      confidence: probabilities[best],
      possibly,
    })),
  );
}

export interface ClassReconstruction extends Reconstruction {
  classIndex: number;
  probability: number;
}

export function explain(
  { model, chip, count }: { model: ModelOutline; chip: Chip; count: number },
  _: unknown,
  supply: Supply,
): Promise<ClassReconstruction[]> {
  return withScorer(model, supply, (scorer) => {
    const [{ probabilities }] = scorer.predict([chip]);
    return sort(range(probabilities.length), (index) => -probabilities[index])
      .slice(0, count)
      .map((classIndex) => ({
        ...scorer.explain(chip, classIndex),
        classIndex,
        probability: probabilities[classIndex],
      }));
  });
}

export function embed(
  { model, chips }: { model: ModelOutline; chips: Chip[] },
  _: unknown,
  supply: Supply,
): Promise<Embedding> {
  return withScorer(model, supply, (scorer) => scorer.embed!(chips));
}

export async function frames({ model }: { model: ModelOutline }, _: unknown, supply: Supply): Promise<Frame[]> {
  const references = model.classes.map(({ learned }) => learned);
  const [recogniser, stored] = await Promise.all([methodNamed(model.method).load(), fetchRecords(references, supply)]);
  return references.map((reference) => recogniser.frameOf(stored(reference).data as ClassModel));
}
