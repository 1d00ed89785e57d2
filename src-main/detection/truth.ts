import type { Box, Corners } from '../../src-preload/shared/terms.ts';
import type { Mask } from '../imagery/areas/mask.ts';

/** What the analyst has said of a scene, in its pixels. */
export interface SceneTruth {
  targets: { box: Box; corners: Corners | null }[];
  /** Said to be no target. */
  dismissed: Box[];
  /** These may be targets or not, so they count neither way. */
  undecided: Box[];
  /** The ground on which every target has its box. Only there does the rest count as empty ground. */
  reviewed: Mask;
}
