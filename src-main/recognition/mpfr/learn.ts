// Learns one class through the frozen extractor.
import { cross, deviation, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Chip } from '../../imagery/chip.ts';
import { symmetricEigen } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Lesson } from '../recogniser.ts';
import { frameOf, type Frame } from '../frame.ts';
import { Network } from './extractor.ts';
import type { Pose } from './inputs.ts';
import { kMeans } from './k-means.ts';
import { replayed, rowsOf, type MpfrPart } from './part.ts';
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
function condensed(rows: Tensor2D): Tensor2D {
  let kept = rows.slice(0, 0);
  for (const first of range(0, rows.shape[0], SCATTER_BATCH)) {
    const all = tf.concat([kept, rows.slice(first, Math.min(SCATTER_BATCH, rows.shape[0] - first))]);
    const { vectors } = symmetricEigen(tf.matMul(all, all, false, true));
    kept = tf.matMul(vectors.slice([0, Math.max(all.shape[0] - SCATTER_RANK, 0)]), all, true);
  }
  return kept;
}

/** What is kept of a class's features [features, width]. Call it inside a tensor scope. */
export function summarise(
  fresh: Tensor2D,
  earlier: MpfrPart | undefined,
  preset: Preset,
  seed: number,
): Omit<MpfrPart, 'frame' | 'chipCount'> {
  const random = randomLcg(seed);
  const features = earlier ? replayed(earlier, random).concat(fresh) : fresh;
  const [total] = features.shape;
  const thinned = Math.ceil(UNMERGED_FEATURES + (total - UNMERGED_FEATURES) / FEATURES_A_PROTOTYPE);
  const { centres, members } = kMeans(
    features,
    Math.min(total, preset.classifier === 'nearest' ? thinned : total, preset.prototypes),
    random,
  );
  const residuals = features.sub<Tensor2D>(centres.gather(members));
  const distances = residuals.norm(2, 1).dataSync();
  const byPrototype = range(centres.shape[0]).map((prototype) =>
    distances.filter((_, row) => members[row] === prototype),
  );
  const common = { prototypes: centres.dataSync<'float32'>(), counts: byPrototype.map(({ length }) => length) };

  if (preset.classifier === 'replay') return { ...common, spreads: byPrototype.map((own) => deviation(own) ?? 0) };
  const all = earlier?.scatter ? rowsOf(earlier, earlier.scatter).concat(residuals) : residuals;
  return { ...common, scatter: condensed(all).dataSync<'float32'>() };
}

export function learn({
  chips,
  earlier,
  extractor,
  settings,
  seed,
  onProgress,
}: Lesson<MpfrPart, MpfrSettings>): MpfrPart {
  const preset = presetOf(settings);
  const frame = earlier?.frame ?? frameOf(chips.map(({ geometry }) => geometry));
  using network = new Network(extractor!, preset);
  return withTensors(() => ({
    frame,
    chipCount: (earlier?.chipCount ?? 0) + chips.length,
    ...summarise(trainingFeatures(network, chips, frame, preset, onProgress), earlier, preset, seed),
  }));
}
