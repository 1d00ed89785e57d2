// The rules of an image's geometry. They stand apart from the schemas so that a page loads no validator.
import { AXES, ORIGINS } from './constants.ts';
import type { Geometry, Origin, Origins, RangeDirection, ResolvedGeometry } from './terms.ts';

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;
export const degrees = (radians: number): number => (radians * 180) / Math.PI;

/** Degrees clockwise from the image's up. */
export function angleOf(direction: RangeDirection): number {
  return typeof direction === 'number' ? direction : 90 * AXES.indexOf(direction);
}

/** Any number of degrees clockwise from up, to a hundredth of a degree. */
export function directionAt(angleDeg: number): RangeDirection {
  const angle = (((Math.round(angleDeg * 100) % 36_000) + 36_000) % 36_000) / 100;
  return angle % 90 === 0 ? AXES[angle / 90] : angle;
}

/** The direction of a step of so many columns to the right and rows down. */
export function directionOfStep(right: number, down: number): RangeDirection {
  return directionAt(degrees(Math.atan2(right, -down)));
}

export function nearestAxis(direction: RangeDirection): (typeof AXES)[number] {
  return AXES[Math.round(angleOf(direction) / 90) % 4];
}

/** Takes each field from the strongest origin that has it. */
export function resolveGeometry(sources: Partial<Record<Origin, Geometry>>): ResolvedGeometry {
  const resolved: ResolvedGeometry = { geometry: {}, origins: {} };
  for (const origin of ORIGINS) {
    for (const [field, value] of Object.entries(sources[origin] ?? {})) {
      if (value === undefined || field in resolved.geometry) continue;
      Object.assign(resolved.geometry, { [field]: value });
      Object.assign(resolved.origins, { [field]: origin });
    }
  }
  return resolved;
}

/** The fields of a geometry, sorted by where they came from: the inverse of `resolveGeometry`. */
export function sourcesOf({ geometry, origins }: ResolvedGeometry): Partial<Record<Origin, Geometry>> {
  const from = (origin: Origin): Geometry =>
    Object.fromEntries(Object.entries(geometry).filter(([field]) => origins[field as keyof Origins] === origin));
  return Object.fromEntries(ORIGINS.map((origin) => [origin, from(origin)]));
}

/** A geometry with more fields from one origin. Each takes its place unless a stronger origin has that field. */
export function amended(resolved: ResolvedGeometry, origin: Origin, fields?: Geometry | null): ResolvedGeometry {
  const sources = sourcesOf(resolved);
  return resolveGeometry({ ...sources, [origin]: { ...sources[origin], ...fields } });
}
