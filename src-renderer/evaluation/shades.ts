import { interpolateLab, lab, scaleSequentialSqrt } from 'd3';
import { preferences } from '../core/preferences.svelte.ts';

/** Blue for right and orange for wrong, which every kind of colour blindness tells apart. */
const RAMPS = {
  dark: { right: ['#18273a', '#3d94e6'], wrong: ['#452b1c', '#ff8a3d'] },
  light: { right: ['#e6f0fb', '#1a66bd'], wrong: ['#fde3cf', '#d9540f'] },
};

/** Black or white, whichever stands out more, changes at this lightness. */
const MID_LIGHTNESS = 49.5;

/** The style of a cell that holds `share` of its row. The square root keeps one stray chip in view. */
export function shadeOf(kind: 'right' | 'wrong', share: number): string {
  const [faint, strong] = RAMPS[preferences.theme][kind];
  const fill = scaleSequentialSqrt(interpolateLab(faint, strong)).clamp(true)(share);
  return `background:${fill};color:${lab(fill).l > MID_LIGHTNESS ? '#000' : '#fff'}`;
}
