// Fitting the network's weights, in a way that can be stopped and taken up again.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { TrainingCurves } from '../../../src-preload/shared/terms.ts';
import { digest } from '../../digest.ts';
import { Adam, type AdamState } from '../../tensor/adam.ts';
import { tf, type Tensor4D } from '../../tensor/tensorflow.ts';
import type { Budget } from './budget.ts';
import { Augmenter, CROP_PX, type Crop } from './crops.ts';
import type { Network } from './detector.ts';
import { WEIGHT_SHAPES } from './layers.ts';
import { lossOf } from './loss.ts';
import { initialWeights, momentsOver, outputsInTraining } from './network.ts';
import type { Site, Sites } from './sites.ts';

const BATCH = 24;

/** The rate rises over this share of the training, and then falls evenly to nothing. */
const WARM_UP = 0.05;

/** A network that goes on from another takes smaller steps, and so keeps more of what that knew. */
const PEAK_RATE = { fresh: 4e-3, continued: 2e-3 };

const CURVE_POINTS = 200;
const BATCHES_FOR_MOMENTS = 24;

/** A network to go on from, and the share of its weights that is blended into the result. */
interface Start extends Network {
  kept: number;
}

interface State {
  adam: AdamState;
  difficulty: Float32Array;
  /** The share of the budget that is spent. */
  spent: number;
  points: TrainingCurves['points'];
}

export interface Fitting {
  budget: Budget;
  seed: number;
  /** What an earlier run's `checkpoint` gave. */
  checkpoint?: unknown;
  /** Awaited after every step. It is given the progress whenever the curves have grown. */
  pause(progress?: { curves: TrainingCurves; checkpoint: () => unknown }): Promise<void>;
}

/** Each step has a generator of its own, so that a resumed training draws what an unbroken one would. */
export const randomFor = (seed: number, purpose: string | number): (() => number) =>
  randomLcg(parseInt(digest(`${seed} ${purpose}`).slice(0, 8), 16) / 2 ** 32);

export async function fit(
  sites: Sites,
  start: Start | undefined,
  fitting: Fitting,
): Promise<Network & { curves: TrainingCurves }> {
  const { budget, seed } = fitting;
  const first = (start?.weights ?? initialWeights(seed)).map((values, i) => ({ shape: WEIGHT_SHAPES[i], values }));
  const resumed = fitting.checkpoint as State | undefined;
  using adam = new Adam(resumed?.adam ?? { steps: 0, weights: first });
  if (resumed) sites.difficulty = resumed.difficulty.slice();
  const points = [...(resumed?.points ?? [])];
  let spent = resumed?.spent ?? 0;

  const [augmenter, pixels] = [new Augmenter(sites.targets), new Float32Array(BATCH * CROP_PX ** 2)];
  const batchOf = (random: () => number): { drawn: Site[]; crops: Crop[]; images: Tensor4D } => {
    const drawn = range(BATCH).map(() => sites.draw(random));
    const crops = drawn.map((site, i) => augmenter.crop(site, random, pixels.subarray(i * CROP_PX ** 2)));
    return { drawn, crops, images: tf.tensor4d(pixels, [BATCH, CROP_PX, CROP_PX, 1]) };
  };

  const noTotals = { steps: 0, loss: 0, targets: 0, boxed: 0 };
  let [totals, clock] = [noTotals, performance.now()];
  while (spent < 1) {
    const rate = PEAK_RATE[start ? 'continued' : 'fresh'] * Math.min(spent / WARM_UP, (1 - spent) / (1 - WARM_UP));
    adam.step(rate, (weights) => {
      const { drawn, crops, images } = batchOf(randomFor(seed, adam.steps));
      const withLoss = tf.customGrad((outputs) => {
        const { shape } = outputs as Tensor4D;
        const { loss, gradient, scoreLosses, targets, boxed } = lossOf(
          (outputs as Tensor4D).dataSync<'float32'>(),
          crops,
        );
        sites.note(drawn, scoreLosses);
        totals = {
          steps: totals.steps + 1,
          loss: totals.loss + loss,
          targets: totals.targets + targets,
          boxed: totals.boxed + boxed,
        };
        return { value: tf.scalar(loss), gradFunc: () => tf.tensor(gradient, shape) };
      });
      return withLoss(outputsInTraining(images, weights));
    });

    const [before, then] = [spent, clock];
    clock = performance.now();
    spent = 'steps' in budget ? adam.steps / budget.steps : Math.min(spent + (clock - then) / 1000 / budget.seconds, 1);
    if (Math.floor(spent * CURVE_POINTS) === Math.floor(before * CURVE_POINTS)) {
      await fitting.pause();
      continue;
    }
    points.push({
      step: adam.steps,
      loss: totals.loss / totals.steps,
      accuracy: totals.boxed / Math.max(totals.targets, 1),
    });
    totals = noTotals;
    await fitting.pause({
      curves: { steps: Math.round(adam.steps / spent), points },
      checkpoint: (): State => ({ adam: adam.state, difficulty: sites.difficulty.slice(), spent, points: [...points] }),
    });
  }

  const kept = start?.kept ?? 0;
  const weights = adam.state.weights.map(({ values }, index) =>
    values.map((value, i) => value + kept * (first[index].values[i] - value)),
  );
  const random = randomFor(seed, 'moments');
  const moments = momentsOver(weights, BATCHES_FOR_MOMENTS, () => batchOf(random).images);
  return { weights, moments, curves: { steps: adam.steps, points } };
}
