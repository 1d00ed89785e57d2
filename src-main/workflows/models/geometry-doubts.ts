import { greatest } from 'd3-array';
import { GEOMETRY_TITLES } from '../../../src-preload/shared/geometry-words.ts';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import { geometryAdvice, type Remedies } from '../../preprocess/advice.ts';
import type { Classifier } from './classifier.ts';

/** A wrong geometry loses most targets, and a right one a few in a hundred. */
const MIN_UNKNOWN_SHARE = 0.25;

const OPTIONS = { rangeDirection: '--range-direction', spacingM: '--spacing', depressionDeg: '--depression' };

const inApp = (ofImagery: Remedies['ofImagery']): Remedies => ({
  ofImagery,
  ofClass: (field) =>
    `Edit each class in Chips to set its ${GEOMETRY_TITLES[field].toLowerCase()}, and update the model.`,
});

/** Where advice is shown. */
export type Venue = 'command' | 'scene' | 'chips';

const REMEDIES: Record<Venue, Remedies> = {
  command: {
    ofImagery: (field) => `Give it with ${OPTIONS[field]}.`,
    ofClass: (field) =>
      `Give each class its own with "trihedral geometry --class NAME ${OPTIONS[field]} VALUE", and update the model.`,
  },
  scene: inApp((field) =>
    field === 'rangeDirection'
      ? 'Press G, and drag from a target along its shadow.'
      : 'Set it under Display and geometry.',
  ),
  chips: inApp(() => 'Select the chips, and press Shift+G to set it.'),
};

/** Counts "unknown" for each geometry, so that one odd source among many still shows. */
export class GeometryDoubts {
  readonly #kinds = new Map<string, { geometry: Geometry; unknown: number; total: number }>();

  see(geometry: Geometry, isUnknown: boolean): void {
    const { rangeDirection, spacingM, depressionDeg } = geometry;
    const key = [rangeDirection === undefined, spacingM?.x.toPrecision(1), depressionDeg?.toPrecision(1)].join();
    const kind = this.#kinds.get(key) ?? { geometry, unknown: 0, total: 0 };
    this.#kinds.set(key, { ...kind, unknown: kind.unknown + Number(isUnknown), total: kind.total + 1 });
  }

  /** For the geometry that loses the most, of those that may be at fault. */
  async advice(classifier: Classifier, venue: Venue): Promise<string[]> {
    const doubted = [...this.#kinds.values()].filter(({ unknown, total }) => unknown >= MIN_UNKNOWN_SHARE * total);
    if (doubted.length === 0) return [];
    const frames = await classifier.frames();
    const advised = doubted.map(({ geometry, unknown }) => ({
      unknown,
      advice: geometryAdvice(geometry, frames, REMEDIES[venue]),
    }));
    return greatest(advised, ({ unknown, advice }) => (advice.length > 0 ? unknown : 0))!.advice;
  }
}
