import type { ScatterSubject } from '../../src-preload/contract/scatterers.ts';
import { SCATTERER_NAMES } from '../../src-preload/shared/scatterer-marks.ts';
import type { Scattering } from '../../src-preload/shared/terms.ts';
import { perProject } from '../core/status.svelte.ts';

export const PICTURES = [
  { picture: 'image', title: 'Image', key: 'i' },
  { picture: 'reconstruction', title: 'Reconstruction', key: 'r' },
  { picture: 'residual', title: 'Residual', key: 'e' },
] as const;

/** How scatterers are shown. It holds from one chip to the next, so that they can be compared by stepping through them. */
class Viewing {
  /** Until the analyst chooses, the inspector shows the centres of complex chips alone. */
  inInspector = $state<boolean>();
  inScene = $state(false);
  picture = $state<(typeof PICTURES)[number]['picture']>('image');
  marked = $state(true);
  zoomed = $state(true);
  /** With none, the fit stops at the clutter. */
  count = $state<number>();
  pinned = $state.raw<ScatterSubject>();
}

export const viewing = perProject(() => new Viewing());

export const kindOf = (complex: boolean): Scattering['kind'] => (complex ? 'asc' : 'bright-points');

/** "Scattering centres" or "Bright points". */
export const titleOf = (kind: Scattering['kind']): string =>
  `${SCATTERER_NAMES[kind].replace(/^./, (first) => first.toUpperCase())}s`;

export const isSameSubject = (a?: ScatterSubject, b?: ScatterSubject): boolean =>
  JSON.stringify(a) === JSON.stringify(b);
