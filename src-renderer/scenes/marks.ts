import type { Guess, SceneBoxes, SceneDetection } from '../../src-preload/contract/scenes.ts';
import type { Box } from '../../src-preload/shared/terms.ts';
import { MARK_WORDS } from '../labelling/changes.ts';

/** Anything that is boxed in a scene: a detection, a chip, a chip that covers a detection, or a draft that is neither. */
export interface Mark {
  key: string;
  box: Box;
  state: 'open' | 'labelled' | 'dismissed';
  classId: number | null;
  /** What a person said in place of a class, such as that it is not a target. */
  remark?: string;
  guess: Guess | null;
  chipId?: number;
  detectionId?: number;
  strength?: number;
}

export interface MarkFilter {
  /** `all` leaves out the dismissed. */
  state: Mark['state'] | 'all';
  /** A class, whether it is the label or the prediction. */
  kind: number | 'any' | 'unknown';
  minStrength: number;
  order: keyof typeof ORDERS;
}

function markOf({ id, box, strength, dismissed, guess }: SceneDetection): Mark {
  return {
    key: `detection-${id}`,
    detectionId: id,
    box,
    strength,
    guess,
    classId: null,
    state: dismissed ? 'dismissed' : 'open',
  };
}

/** Marks by their detections' ids. The map is never changed, and is the same one if nothing has. */
export function withDetections(
  kept: ReadonlyMap<number, Mark> | undefined,
  changed: SceneDetection[],
): ReadonlyMap<number, Mark> {
  if (kept && changed.length === 0) return kept;
  return new Map([...(kept ?? []), ...changed.map((one) => [one.id, markOf(one)] as const)]);
}

/** A scene's chips, and the detections that no chip stands for. */
export function marksOf(saved: SceneBoxes | undefined, byId: ReadonlyMap<number, Mark>): Mark[] {
  const { boxes = [], covered = [] } = saved ?? {};
  const detectionOf = new Map(covered.map(([detectionId, chipId]) => [chipId, byId.get(detectionId)]));
  const isCovered = new Set(covered.map(([detectionId]) => detectionId));
  const chips = boxes.map(({ id, box, classId, mark, guess }): Mark => {
    const detection = detectionOf.get(id);
    const state = (classId ?? mark) === null ? 'open' : 'labelled';
    return {
      ...detection,
      key: `chip-${id}`,
      chipId: id,
      box,
      classId,
      remark: mark ? MARK_WORDS[mark] : undefined,
      state,
      guess: guess ?? detection?.guess ?? null,
    };
  });
  return [...chips, ...byId.values().filter(({ detectionId }) => !isCovered.has(detectionId!))];
}

/** The class that the live model names, unless it says unknown. */
export const predictedId = (guess: Guess | null): number | null => (guess && guess.known >= 0 ? guess.bestId : null);

export const classIdOf = ({ classId, remark, guess }: Mark): number | null =>
  remark ? null : (classId ?? predictedId(guess));

export const isUnknown = (mark: Mark): boolean => !mark.remark && mark.guess !== null && classIdOf(mark) === null;

const LAST = Number.MAX_VALUE;

/** Marks are listed from the lowest rank up. */
export const ORDERS = {
  strength: { title: 'Strongest first', rankOf: ({ strength = -LAST }) => -strength },
  surest: { title: 'Best fit first', rankOf: ({ guess }) => (guess ? -guess.known : LAST) },
  strangest: { title: 'Worst fit first', rankOf: ({ guess }) => guess?.known ?? LAST },
  class: { title: 'By class', rankOf: (mark) => classIdOf(mark) ?? LAST },
  size: { title: 'Largest first', rankOf: ({ box: [x0, y0, x1, y1] }) => (x0 - x1) * (y1 - y0) },
  place: { title: 'Top to bottom', rankOf: ({ box }) => box[1] },
} satisfies Record<string, { title: string; rankOf: (mark: Mark) => number }>;

export function matcherOf({ state, kind, minStrength }: MarkFilter): (mark: Mark) => boolean {
  return (mark) =>
    (state === 'all' ? mark.state !== 'dismissed' : mark.state === state) &&
    (kind === 'any' || (kind === 'unknown' ? isUnknown(mark) : classIdOf(mark) === kind)) &&
    (minStrength === 0 || (mark.strength ?? Infinity) >= minStrength);
}

export const centreOf = ([x0, y0, x1, y1]: Box): [number, number] => [(x0 + x1) / 2, (y0 + y1) / 2];

/** The smallest of the marks that lie within `reach` of a point. */
export function markAt(marks: Mark[], [x, y]: number[], reach: number): Mark | undefined {
  const under = marks.filter(
    ({ box }) => x > box[0] - reach && x < box[2] + reach && y > box[1] - reach && y < box[3] + reach,
  );
  return under.sort((a, b) => ORDERS.size.rankOf(b) - ORDERS.size.rankOf(a)).at(0);
}
