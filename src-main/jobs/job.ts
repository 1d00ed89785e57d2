/** What long work is given, so that it can be watched and cancelled. */
export interface Job {
  signal: AbortSignal;
  /** `fraction` is of this stage, and is left out where the amount of work is not known. */
  report(stage: string, fraction?: number): void;
}

/** For work that is too short to watch. */
export const UNWATCHED: Job = { signal: new AbortController().signal, report: () => undefined };
