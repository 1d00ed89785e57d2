// Which of a scene's targets are listed, and in what order.
import type { SceneTarget } from '../../src-preload/contract/scenes.ts';
import { classIdOf, isUnknown } from '../../src-preload/shared/target-list.ts';

export interface TargetFilter {
  /** `all` leaves out the dismissed. */
  state: 'all' | 'open' | 'labelled' | 'dismissed';
  /** A class, whether it is the label or the prediction. */
  kind: number | 'any' | 'unknown';
  minStrength: number;
  minScore: number;
  order: keyof typeof ORDERS;
}

export const canAccept = ({ decision, prediction }: SceneTarget): boolean =>
  decision === 'open' && (prediction?.classId ?? null) !== null;

export const idSetOf = (targets: SceneTarget[]): ReadonlySet<number> => new Set(targets.map(({ id }) => id));

const LAST = Number.MAX_VALUE;

/** By the detector's score, and where scores are equal or missing, by strength. */
const weaknessOf = ({ score, strength }: SceneTarget): number =>
  (score ?? strength) === null ? LAST : -(score ?? 0) - (strength ?? 0) / 1e6;

/** Targets are listed from the lowest rank up. */
export const ORDERS = {
  strength: { title: 'Strongest first', rankOf: weaknessOf },
  surest: { title: 'Best known first', rankOf: ({ prediction }) => (prediction ? -prediction.known : LAST) },
  strangest: { title: 'Least known first', rankOf: ({ prediction }) => prediction?.known ?? LAST },
  class: { title: 'By class', rankOf: (target) => classIdOf(target) ?? LAST },
  size: { title: 'Largest first', rankOf: ({ box: [x0, y0, x1, y1] }) => (x0 - x1) * (y1 - y0) },
  place: { title: 'Top to bottom', rankOf: ({ box }) => box[1] },
  id: { title: 'By id', rankOf: ({ id }) => id },
} satisfies Record<string, { title: string; rankOf: (target: SceneTarget) => number }>;

export function comparerOf({ order }: TargetFilter): (a: SceneTarget, b: SceneTarget) => number {
  const { rankOf } = ORDERS[order];
  return (a, b) => rankOf(a) - rankOf(b) || a.box[1] - b.box[1] || a.box[0] - b.box[0] || a.id - b.id;
}

const STATES: Record<TargetFilter['state'], SceneTarget['decision'][]> = {
  all: ['open', 'labelled', 'unsure'],
  open: ['open'],
  labelled: ['labelled'],
  dismissed: ['not-target'],
};

export function matcherOf({ state, kind, minStrength, minScore }: TargetFilter): (target: SceneTarget) => boolean {
  return (target) =>
    STATES[state].includes(target.decision) &&
    (kind === 'any' || (kind === 'unknown' ? isUnknown(target) : classIdOf(target) === kind)) &&
    (minStrength === 0 || (target.strength ?? Infinity) >= minStrength) &&
    (target.score ?? 1) >= minScore;
}
