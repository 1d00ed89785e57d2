// Learns one class through the frozen extractor.
import { cross, mean, range, sort, variance } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Chip } from '../../imagery/chip.ts';
import { symmetricEigen } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { TrainingInput } from '../recogniser.ts';
import { framesAgree, type Frame } from '../../preprocess/frame.ts';
import { Network, type Extractor } from './extractor.ts';
import { frameFor, type Pose } from './inputs.ts';
import { kMeans } from './k-means.ts';
import { unitRows } from './losses.ts';
import { rowsOf, sourcesOf, type MpfrClass } from './class-model.ts';
import { presetOf, type Preset } from './presets.ts';
import type { MpfrSettings } from './settings.ts';

const BATCH_CHIPS = 64;

/** For the `nearest` classifier, a small class keeps each feature as a prototype. Past that, every third adds one. */
const UNMERGED_FEATURES = 32;
const FEATURES_A_PROTOTYPE = 3;

/** The strongest directions of a class's scatter that are kept, and how many residuals are folded in at a time. */
const SCATTER_RANK = 160;
const SCATTER_BATCH = 640;

/** A small class fills the gaps between its aspects with turned copies, until it has about this many views. */
const VIEW_BUDGET = 160;
const TURN_STEP_DEG = 7;
const MAX_TURN_STEPS = 3;

/** The mirror image of a centred target is that target at the opposite aspect. */
function posesFor(chipCount: number): Pose[] {
  const steps = Math.min(Math.max(Math.floor((VIEW_BUDGET / chipCount - 1) / 2), 0), MAX_TURN_STEPS);
  return cross(range(-steps, steps + 1), [false, true], (step, mirrored) => ({
    turnDeg: step * TURN_STEP_DEG,
    mirrored,
  }));
}

/** [features, width]. The paper takes each chip as it is, and `compact` in several poses. */
export function trainingFeatures(
  network: Network,
  chips: Chip[],
  frame: Frame,
  preset: Preset,
  onProgress?: (fraction: number) => void,
): Tensor2D {
  const poses = preset.view === 'centred' ? posesFor(chips.length) : [{}];
  const batches = range(0, chips.length, BATCH_CHIPS).map((first) => {
    onProgress?.(first / chips.length);
    return network.features(chips.slice(first, first + BATCH_CHIPS), frame, poses);
  });
  return tf.concat(batches);
}

/** At most SCATTER_RANK rows F such that FᵀF is as near as can be to the sum of the rows' outer products. */
function lowRankFactor(rows: Tensor2D): Tensor2D {
  let kept = rows.slice(0, 0);
  for (const first of range(0, rows.shape[0], SCATTER_BATCH)) {
    const all = tf.concat([kept, rows.slice(first, Math.min(SCATTER_BATCH, rows.shape[0] - first))]);
    const { vectors } = symmetricEigen(tf.matMul(all, all, false, true));
    kept = tf.matMul(vectors.slice([0, Math.max(all.shape[0] - SCATTER_RANK, 0)]), all, true);
  }
  return kept;
}

/** What is kept of a class's features [features, width] and of its earlier models. Call it inside a tensor scope. */
export function summarise(
  fresh: Tensor2D | undefined,
  earlier: MpfrClass[],
  preset: Preset,
  seed: number,
): Omit<MpfrClass, 'frame' | 'chipCount'> {
  // Earlier features are gone, so each is stood in for by its prototype, and brings that prototype's spread.
  const standIns = earlier.map((model) => rowsOf(model, model.prototypes).gather(sourcesOf(model)));
  const features = tf.concat(fresh ? [...standIns, fresh] : standIns);
  const [total] = features.shape;
  const thinned = Math.ceil(UNMERGED_FEATURES + (total - UNMERGED_FEATURES) / FEATURES_A_PROTOTYPE);
  const wanted = Math.min(total, preset.prototypes, preset.classifier === 'nearest' ? thinned : Infinity);
  const { centres, members } = kMeans(features, wanted, randomLcg(seed));
  const residuals = features.sub<Tensor2D>(centres.gather(members));
  const clusters = range(centres.shape[0]).map((cluster) => range(total).filter((row) => members[row] === cluster));
  const common = { prototypes: centres.dataSync<'float32'>(), counts: clusters.map(({ length }) => length) };

  if (preset.classifier === 'nearest') {
    const all = tf.concat([...earlier.map((model) => rowsOf(model, model.scatter!)), residuals]);
    return { ...common, scatter: lowRankFactor(all).dataSync<'float32'>() };
  }
  const distances = residuals.norm(2, 1).dataSync();
  const earlierSpreads = earlier.flatMap((model) => sourcesOf(model).map((prototype) => model.spreads![prototype]));
  const earlierVariance = (row: number): number => (earlierSpreads.at(row) ?? 0) ** 2;
  const spreadOf = (rows: number[]): number =>
    Math.sqrt((variance(rows, (row) => distances[row]) ?? 0) + mean(rows, earlierVariance)!);
  return { ...common, spreads: clusters.map(spreadOf) };
}

export function learn({
  chips,
  earlier,
  shared,
  settings,
  seed,
  onProgress,
}: TrainingInput<MpfrClass, MpfrSettings>): MpfrClass {
  const preset = presetOf(settings);
  const frame = earlier?.frame ?? frameFor(chips, preset);
  using network = new Network(shared as Extractor, preset);
  return withTensors(() => ({
    frame,
    chipCount: (earlier?.chipCount ?? 0) + chips.length,
    ...summarise(trainingFeatures(network, chips, frame, preset, onProgress), earlier ? [earlier] : [], preset, seed),
  }));
}

/** The model without that share of its features which lies nearest to another's. Call it inside a tensor scope. */
function withoutCommon(model: MpfrClass, other: MpfrClass, share: number): MpfrClass {
  const [own, others] = [model, other].map((one) => unitRows(rowsOf(one, one.prototypes)));
  const cosines = tf.matMul(own, others, false, true).max(1).dataSync();
  const counts = [...model.counts];
  const nearestFirst = sort(sourcesOf(model), (prototype) => -cosines[prototype]);
  for (const prototype of nearestFirst.slice(0, Math.floor(share * nearestFirst.length))) counts[prototype]--;
  return { ...model, counts, chipCount: Math.round((1 - share) * model.chipCount) };
}

/**
 * Features can stand together only if they were taken at one scale. Those of chips that both models had count once,
 * since a prototype with a twin would make the class expect too much of a new chip.
 */
export function combine(
  one: MpfrClass,
  other: MpfrClass,
  commonShare: number,
  preset: Preset,
  seed: number,
): MpfrClass | undefined {
  if (!framesAgree(one.frame, other.frame)) return undefined;
  return withTensors(() => {
    const rest = withoutCommon(other, one, commonShare);
    return {
      frame: one.frame,
      chipCount: one.chipCount + rest.chipCount,
      ...summarise(undefined, [one, rest], preset, seed),
    };
  });
}
