import type { ASSUMED_GEOMETRY } from '../../src-preload/shared/constants.ts';

/** The parts of a geometry that are one of a few words, and how each is put to the analyst. */
export const GEOMETRY_CHOICES: {
  field: keyof typeof ASSUMED_GEOMETRY;
  title: string;
  words: Record<string, string>;
}[] = [
  { field: 'scale', title: 'Pixel scale', words: { amplitude: 'Amplitude', power: 'Power', db: 'Decibels' } },
  {
    field: 'rangeDirection',
    title: 'Radar is at',
    words: { up: 'The bottom', down: 'The top', left: 'The right', right: 'The left' },
  },
  { field: 'plane', title: 'Image plane', words: { slant: 'Slant', ground: 'Ground' } },
];
