// Training a method's shared data: the one step that is long enough to need checkpoints.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings, TrainingCurves } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../imagery/chip.ts';
import { methodNamed } from '../recognition/methods.ts';
import { percent } from '../../src-preload/shared/words.ts';
import { readCheckpoint, writeCheckpoint } from './checkpoints.ts';
import type { Job } from './job.ts';
import type { SharedData } from '../recognition/recogniser.ts';

/** Checkpoints are at least this far apart, and so far that saving takes only this share of the time. */
const MIN_CHECKPOINT_SECONDS = 2;
const CHECKPOINT_SHARE = 0.02;

interface SharedTraining {
  key: string;
  method: string;
  settings: Settings;
  classes: Chip[][];
  seed: number;
}

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function describe({ points }: TrainingCurves, secondsLeft?: number): string {
  const { loss, accuracy } = points[points.length - 1];
  const left = secondsLeft === undefined ? '' : `${duration(secondsLeft)} left, `;
  return `Training the network: ${left}loss ${loss.toFixed(2)}, accuracy ${percent(accuracy)}`;
}

/** `key` names what is being learned: a later call with the same key goes on from the last checkpoint. */
export async function trainShared(
  { key, method, settings, classes, seed }: SharedTraining,
  report: Job['report'],
): Promise<{ data: SharedData; seconds: number }> {
  const recogniser = await methodNamed(method).load();
  const earlier = readCheckpoint(key);
  const start = performance.now();
  const seconds = (): number => (earlier?.seconds ?? 0) + (performance.now() - start) / 1000;
  let first: { step: number; seconds: number } | undefined;
  let nextCheckpoint = 0;

  report('Preparing the chips');
  const data = await recogniser.learnShared!({
    classes,
    settings,
    seed,
    checkpoint: earlier?.state,
    pause: async (progress) => {
      if (progress) {
        const { curves } = progress;
        const [{ step }, now] = [curves.points[curves.points.length - 1], seconds()];
        if (now >= nextCheckpoint || step === curves.steps) {
          writeCheckpoint(key, { state: progress.checkpoint(), seconds: now });
          nextCheckpoint = now + Math.max((seconds() - now) / CHECKPOINT_SHARE, MIN_CHECKPOINT_SECONDS);
        }
        const left = first && ((now - first.seconds) * (curves.steps - step)) / (step - first.step);
        first ??= { step, seconds: seconds() };
        report(describe(curves, left), step / curves.steps, curves);
      }
      // Other tasks, and the news that the owner has gone, are let in here.
      await nextTurn();
    },
  });
  return { data, seconds: seconds() };
}
