// The compute process's side of scoring. It keeps the latest models loaded, and fetches any other.
import { decode, encode } from 'cbor-x';
import { maxIndex, range, sort } from 'd3-array';
import type { Settings } from '../../src-preload/shared/terms.ts';
import { digest } from '../digest.ts';
import type { Chip } from '../imagery/chip.ts';
import type { Frame } from '../preprocess/frame.ts';
import { grownEvidence, keepEvidence, type Evidence } from '../recognition/evidence-cache.ts';
import { methodNamed } from '../recognition/methods.ts';
import type {
  ClassModel,
  Embedding,
  LoadedModel,
  Prediction,
  Reconstruction,
  Scorer,
} from '../recognition/recogniser.ts';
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

interface Loaded {
  scorer: Scorer;
  /** It is held so that the next model finds its records decoded. */
  model: LoadedModel;
  uses: number;
}

/** The one that was used last comes last. */
const loaded = new Map<string, Loaded>();

async function load(model: ModelOutline, supply: Supply): Promise<Loaded> {
  const [recogniser, stored] = await Promise.all([
    methodNamed(model.method).load(),
    fetchRecords(recordsOf(model), supply),
  ]);
  const whole = { ...model, ...mapRecords(model, stored) } as LoadedModel;
  return { scorer: recogniser.scorer(whole), model: whole, uses: 0 };
}

/** Tasks take turns, so that no model is loaded twice, or dropped while it is in use. */
let lastTurn: Promise<unknown> = Promise.resolve();

function withScorer<Result>(model: ModelOutline, supply: Supply, use: (scorer: Scorer) => Result): Promise<Result> {
  const turn = lastTurn.then(async () => {
    const key = JSON.stringify(model);
    const entry = loaded.get(key) ?? (await load(model, supply));
    loaded.delete(key);
    if (loaded.size === MAX_LOADED_MODELS) {
      // An evaluation asks many models once each, and they must not push out the live one.
      const [oldKey, old] = [...loaded].find(([, one]) => one.uses === 1) ?? [...loaded][0];
      old.scorer.dispose();
      loaded.delete(oldKey);
    }
    loaded.set(key, { ...entry, uses: entry.uses + 1 });
    return use(entry.scorer);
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
  /** The class that is next most likely, in a model that has one. */
  second?: number;
  secondConfidence: number;
  /** All that is now known about the chip, where that was asked for and has grown. */
  evidence?: Uint8Array;
}

function scoreOf({ best, known, probabilities, possibly = false }: Prediction): Score {
  const second = probabilities.length > 1 ? maxIndex(probabilities.with(best, -1)) : undefined;
  const secondConfidence = second === undefined ? 0 : probabilities[second];
  return { best, known, confidence: probabilities[best], possibly, second, secondConfidence };
}

/** Stored evidence holds only for what it was worked out under. The pixels are vouched for by whoever stores it. */
const scopeOf = ({ method, revision, settings, shared }: ModelOutline, { geometry, box, radar }: Chip): string =>
  digest(JSON.stringify([method, revision, settings, shared?.id, geometry, box, radar]));

export interface ScoringOrder {
  model: ModelOutline;
  chips: Chip[];
  /** For each chip, its `Score.evidence` of an earlier call, if any. Left out, no evidence is kept. */
  evidence?: (Uint8Array | undefined)[];
}

export function predict({ model, chips, evidence }: ScoringOrder, _: unknown, supply: Supply): Promise<Score[]> {
  return withScorer(model, supply, (scorer) => {
    if (!evidence) return scorer.predict(chips).map(scoreOf);
    const scopes = chips.map((chip) => scopeOf(model, chip));
    chips.forEach((chip, i) => {
      const [scope, earlier] = evidence[i] ? (decode(evidence[i]) as [string, Evidence]) : [];
      keepEvidence(chip, scope === scopes[i] ? earlier : undefined);
    });
    return scorer.predict(chips).map((prediction, i) => {
      const grown = grownEvidence(chips[i]);
      return { ...scoreOf(prediction), evidence: grown && encode([scopes[i], grown]) };
    });
  });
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

export async function frames({ model }: { model: ModelOutline }, _: unknown, supply: Supply): Promise<Frame[][]> {
  const references = model.classes.map(({ learned }) => learned);
  const [recogniser, stored] = await Promise.all([methodNamed(model.method).load(), fetchRecords(references, supply)]);
  return references.map((reference) => recogniser.framesOf(stored(reference).data as ClassModel));
}
