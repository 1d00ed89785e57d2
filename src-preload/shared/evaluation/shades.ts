import { lab } from 'd3-color';
import { interpolateLab } from 'd3-interpolate';
import type { Cell } from './matrix-cells.ts';

/** Blue for right and orange for wrong, which every kind of colour blindness tells apart. */
const RAMPS = {
  dark: { right: interpolateLab('#18273a', '#3d94e6'), wrong: interpolateLab('#452b1c', '#ff8a3d') },
  light: { right: interpolateLab('#e6f0fb', '#1a66bd'), wrong: interpolateLab('#fde3cf', '#d9540f') },
};

/** Black or white, whichever stands out more, changes at this lightness. */
const MID_LIGHTNESS = 49.5;

/** The colours of a cell and of its text. The square root keeps one stray chip in view. */
export function shadeOf(
  { tone, share }: Pick<Cell, 'tone' | 'share'>,
  theme: keyof typeof RAMPS,
): { fill: string; ink: string } {
  const fill = RAMPS[theme][tone](Math.sqrt(share));
  return { fill, ink: lab(fill).l > MID_LIGHTNESS ? '#000' : '#fff' };
}
