// A training that is long enough to need checkpoints, and to say how long it has to go.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { TrainingCurves } from '../../src-preload/shared/terms.ts';
import { percent } from '../../src-preload/shared/words.ts';
import { readCheckpoint, writeCheckpoint } from './checkpoints.ts';
import type { Job } from './job.ts';

/** Checkpoints are at least this far apart, and so far that saving takes only this share of the time. */
const MIN_CHECKPOINT_SECONDS = 2;
const CHECKPOINT_SHARE = 0.02;

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function describe({ points }: TrainingCurves, secondsLeft?: number): string {
  const { loss, accuracy } = points[points.length - 1];
  const left = secondsLeft === undefined ? '' : `${duration(secondsLeft)} left, `;
  return `${left}loss ${loss.toFixed(2)}, accuracy ${percent(accuracy)}`;
}

interface Watch {
  /** What an earlier run left. */
  checkpoint: unknown;
  pause: (progress?: { curves: TrainingCurves; checkpoint: () => unknown }) => Promise<void>;
  /** Spent so far, in this run and earlier ones. */
  seconds: () => number;
}

/** `key` names what is being learned: a later training with the same key goes on from the last checkpoint. */
export function watchTraining(key: string, title: string, report: Job['report']): Watch {
  const earlier = readCheckpoint(key);
  const start = performance.now();
  const seconds = (): number => (earlier?.seconds ?? 0) + (performance.now() - start) / 1000;
  let first: { step: number; seconds: number } | undefined;
  let nextCheckpoint = 0;

  return {
    seconds,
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
        report(`${title}: ${describe(curves, left)}`, step / curves.steps, curves);
      }
      // Other tasks, and the news that the owner has gone, are let in here.
      await nextTurn();
    },
  };
}
