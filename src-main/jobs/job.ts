import type { TrainingCurves } from '../../src-preload/shared/terms.ts';

/** What long work is given, so that it can be watched and cancelled. */
export interface Job {
  signal: AbortSignal;
  /** `fraction` is of this stage, and is left out where the amount of work is not known. */
  report(stage: string, fraction?: number, curves?: TrainingCurves): void;
}

/** For work that is too short to watch. */
export const UNWATCHED: Job = { signal: new AbortController().signal, report: () => undefined };

/** Step `index` of `count` as a job of its own, whose progress is reported as part of the whole. */
export function stepOf(job: Job, stage: string, index: number, count: number): Job {
  job.report(stage, index / count);
  return { signal: job.signal, report: (_, fraction = 0) => job.report(stage, (index + fraction) / count) };
}
