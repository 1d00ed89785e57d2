/** A fixed amount of work, whose result does not depend on the machine's load, or else a time. */
export type Budget = { steps: number } | { seconds: number };

/** From this many targets on, training takes its full length. */
const FULL = { targets: 2000, steps: 11_000 };
const LEAST_STEPS = 2000;

/** Fewer targets are learned sooner, but not in proportion. */
const GROWTH = 0.4;

export function usualBudget(targets: number): { steps: number } {
  return { steps: Math.round(Math.max(FULL.steps * Math.min(targets / FULL.targets, 1) ** GROWTH, LEAST_STEPS)) };
}
