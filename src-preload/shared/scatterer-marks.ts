// How scatterers are drawn and named, alike on screen, in pictures and on the command line.
import type { Scattering } from './terms.ts';
import { counted } from './words.ts';

/** Scatterers are drawn over grey imagery in either theme. Colour-blind eyes keep these two apart. */
export const MARK_COLOURS = { point: '#ffb020', line: '#3fd0ff' };

/** A point's radius, and a line's thickness, in image pixels. A point's area follows its amplitude. */
export function markSize(amplitude: number, strongest: number): number {
  return 1.5 * Math.sqrt(Math.max(amplitude / strongest, 0.04));
}

export const SCATTERER_NAMES = { asc: 'scattering centre', 'bright-points': 'bright point' } as const;

/** The opacity of a mark that does not stand above the clutter. */
export const FAINT_OPACITY = 0.5;

/** "16 bright points", or "30 scattering centres (12 at clutter level)". */
export function totalOf({ kind, centres }: Pick<Scattering, 'kind' | 'centres'>): string {
  const total = counted(centres.length, SCATTERER_NAMES[kind]);
  const faint = centres.filter(({ aboveClutter }) => !aboveClutter).length;
  return faint > 0 ? `${total} (${faint} at clutter level)` : total;
}
