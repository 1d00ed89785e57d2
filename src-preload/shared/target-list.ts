// What the list of targets says of each, alike on screen, on the command line and in every export.
import type { SceneTarget } from '../contract/scenes.ts';
import { onGround } from './measure.ts';
import { cornersOf, sidesOf } from './oriented-box.ts';
import type { Corners, Geometry } from './terms.ts';
import { counted } from './words.ts';

export const isDismissed = ({ decision }: SceneTarget): boolean => decision === 'not-target';

/** The analyst's class, or while nothing is decided, the model's. */
export const classIdOf = ({ decision, classId, prediction }: SceneTarget): number | null =>
  decision === 'open' ? (prediction?.classId ?? null) : classId;

export const isUnknown = ({ decision, prediction }: SceneTarget): boolean =>
  decision === 'open' && prediction?.classId === null;

/** The provisional class that the model offers for an open target. */
export const possibleIdOf = ({ decision, prediction }: SceneTarget): number | null =>
  decision === 'open' && prediction?.possibly ? prediction.bestId : null;

export type ListedDecision = 'open' | 'accepted' | 'labelled' | 'unsure' | 'dismissed';

export function decisionOf({ decision, how }: SceneTarget): ListedDecision {
  if (decision === 'not-target') return 'dismissed';
  return decision === 'labelled' && how === 'accepted' ? how : decision;
}

export const outlineOf = ({ box, corners }: Pick<SceneTarget, 'box' | 'corners'>): Corners => corners ?? cornersOf(box);

export interface TargetSize {
  length: number;
  width: number;
  unit: 'm' | 'px';
}

/** On flat ground where the spacing is known. An upright box is larger than its object, so the detector's measure comes first. */
export function sizeOf(target: Pick<SceneTarget, 'box' | 'corners' | 'extent'>, geometry: Geometry): TargetSize {
  const { corners, extent } = target;
  if (!geometry.spacingM) return { ...sidesOf(outlineOf(target)), unit: 'px' };
  if (extent && !corners) return { length: extent.lengthM, width: extent.widthM, unit: 'm' };
  const metresOf = onGround(geometry, geometry.spacingM);
  return { ...sidesOf(outlineOf(target).map(([x, y]) => metresOf(x, y)) as Corners), unit: 'm' };
}

export const sizeText = ({ length, width, unit }: TargetSize): string =>
  `${[length, width].map((side) => side.toFixed(unit === 'm' && length < 100 ? 1 : 0)).join(' × ')} ${unit}`;

/** To about a metre. */
export const lonLatText = ({ lon, lat }: { lon: number; lat: number }): string =>
  `${Math.abs(lat).toFixed(5)}°${lat < 0 ? 'S' : 'N'} ${Math.abs(lon).toFixed(5)}°${lon < 0 ? 'W' : 'E'}`;

/** For a scene without positions. */
export const pixelText = ([x0, y0, x1, y1]: SceneTarget['box']): string =>
  `x ${Math.round((x0 + x1) / 2)}, y ${Math.round((y0 + y1) / 2)}`;

interface Selection {
  state: 'all' | 'open' | 'labelled' | 'dismissed';
  /** Null is "unknown". */
  className?: string | null;
  minStrength?: number;
  minScore?: number;
  suggested?: boolean;
}

/** Which targets a filter lets through, as an export tells its reader. Nothing where that is all but the dismissed. */
export function selectionText({ state, className, minStrength, minScore, suggested }: Selection): string | undefined {
  const conditions = [
    { all: '', open: 'not yet reviewed', labelled: 'confirmed', dismissed: 'dismissed' }[state],
    className === null ? 'unknown to the model' : className && `of class ${className}`,
    minScore && `scored at least ${minScore.toFixed(2)}`,
    minStrength && `at least ${minStrength.toFixed(1)} dB strong`,
    suggested && 'suggested for training',
  ].filter(Boolean);
  return conditions.length > 0 ? `those that are ${conditions.join(' and ')}` : undefined;
}

/** What a map that has been saved cannot show. */
export const unlocatedText = (path: string, unlocated: number): string | undefined =>
  unlocated > 0 && /\.(kmz|geojson)$/i.test(path)
    ? `With no position in the scene's file, ${counted(unlocated, 'target')} will not show on a map.`
    : undefined;
