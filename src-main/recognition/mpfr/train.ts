// The base phase: trains the extractor on the first classes, by equation 12, with Adam and cosine decay.
import { range, shuffler } from 'd3-array';
import { randomInt, randomLcg } from 'd3-random';
import type { TrainingCurves } from '../../../src-preload/shared/terms.ts';
import { Adam, cosineDecay, type AdamState } from '../../tensor/adam.ts';
import type { Tensor, Tensor4D } from '../../tensor/tensorflow.ts';
import type { SharedTrainingInput } from '../recogniser.ts';
import { freeze, type Extractor } from './extractor.ts';
import { batchOf, frameFor, inputsOf, MAX_SHIFT, type Input, type View } from './inputs.ts';
import { initialWeights, inTurn, Layers } from './layers.ts';
import { lossOf, oneHot } from './losses.ts';
import { lastOf, stagesOf } from './network.ts';
import { presetOf, type Preset } from './presets.ts';
import type { MpfrSettings } from './settings.ts';

/** Between two pauses, while the inputs are made. */
const PREPARED_CHIPS = 32;

const MAX_CURVE_POINTS = 100;

interface Checkpoint {
  optimiser: AdamState;
  curves: TrainingCurves;
}

/** A view of a chip, and the place of its class. */
type Sample = View & { label: number };

/** Each chip's features [chips, width], and the weights [classes, width] by which the loss tells them apart. */
function embed(layers: Layers, inputs: Tensor4D, preset: Preset, classCount: number): [Tensor, Tensor] {
  const features = lastOf(stagesOf(layers, inputs, preset)).mean([1, 2]);
  return [features, layers.weight([features.shape[1]!, classCount], 'random').transpose()];
}

/** One epoch in `count` even batches. They depend on seed and epoch alone, so a resumed run ends as an unbroken one. */
function batchesOf(classes: Input[][], count: number, seed: number, epoch: number): Sample[][] {
  const random = randomLcg(seed * 7919 + epoch * 104_729);
  const shift = randomInt.source(random)(-MAX_SHIFT, MAX_SHIFT + 1);
  const samples = classes.flatMap((inputs, label) =>
    inputs.map((input) => ({ input, label, x: shift(), y: shift(), mirrored: random() < 0.5 })),
  );
  shuffler(random)(samples);
  return range(count).map((batch) => range(batch, samples.length, count).map((index) => samples[index]));
}

/** Takes a step into the means of the last point, or starts a new point. */
function record({ steps, points }: TrainingCurves, step: number, loss: number, accuracy: number): void {
  const earlier = (step - 1) % Math.ceil(steps / MAX_CURVE_POINTS);
  const last = earlier > 0 ? points.pop()! : { loss, accuracy };
  const meanWith = (mean: number, value: number): number => (earlier * mean + value) / (earlier + 1);
  points.push({ step, loss: meanWith(last.loss, loss), accuracy: meanWith(last.accuracy, accuracy) });
}

export async function train(trainingInput: SharedTrainingInput<MpfrSettings>): Promise<Extractor> {
  const { classes, seed, pause } = trainingInput;
  const preset = presetOf(trainingInput.settings);
  const inputs = classes.map((): Input[] => []);
  for (const [label, chips] of classes.entries()) {
    const frame = frameFor(chips, preset);
    for (const first of range(0, chips.length, PREPARED_CHIPS)) {
      inputs[label].push(...inputsOf(chips.slice(first, first + PREPARED_CHIPS), frame, preset));
      await pause();
    }
  }

  const perEpoch = Math.ceil(inputs.flat().length / preset.batchChips);
  const [fewest, most] = preset.stepLimits;
  const steps = Math.min(Math.max(preset.epochs * perEpoch, fewest), most);
  const embedBy = (layers: Layers, views: View[]): [Tensor, Tensor] =>
    embed(layers, batchOf(views, preset.side), preset, classes.length);
  const { optimiser, curves } = (trainingInput.checkpoint as Checkpoint | undefined) ?? {
    optimiser: { steps: 0, weights: initialWeights((layers) => embedBy(layers, [{ input: inputs[0][0] }]), seed) },
    curves: { steps, points: [] },
  };
  using adam = new Adam(optimiser);

  while (adam.steps < steps) {
    const epoch = batchesOf(inputs, perEpoch, seed, Math.floor(adam.steps / perEpoch));
    for (const batch of epoch.slice(adam.steps % perEpoch).slice(0, steps - adam.steps)) {
      const labels = batch.map(({ label }) => label);
      let accuracy = 0;
      const loss = adam.step(cosineDecay(preset.learningRate, adam.steps / steps), (weights) => {
        const [features, classWeights] = embedBy(new Layers(inTurn(weights)), batch);
        const { value, scores } = lossOf(preset.loss, features, classWeights, oneHot(labels, classes.length));
        const answers = scores.argMax(1).dataSync();
        accuracy = labels.filter((label, i) => label === answers[i]).length / labels.length;
        return value;
      });
      record(curves, adam.steps, loss, accuracy);
      await pause({ curves, checkpoint: (): Checkpoint => ({ optimiser: adam.state, curves }) });
    }
  }
  // The last weight is the classes', which only the loss needed.
  return { ...freeze(adam.state.weights.slice(0, -1), batchesOf(inputs, 1, seed, 0)[0], preset), curves };
}
