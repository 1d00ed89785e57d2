// A geometry as it is put to the analyst, on screen and on the command line.
import { ASSUMED_GEOMETRY } from './constants.ts';
import type { Geometry, Origin, ResolvedGeometry } from './terms.ts';

export type GeometryField = keyof Geometry;

export const GEOMETRY_TITLES: Record<GeometryField, string> = {
  rangeDirection: 'Range direction',
  spacingM: 'Spacing',
  depressionDeg: 'Depression',
  plane: 'Image plane',
  scale: 'Pixel scale',
};

export const GEOMETRY_CHOICES = {
  plane: { slant: 'Slant', ground: 'Ground' },
  scale: { amplitude: 'Amplitude', power: 'Power', db: 'Decibels' },
  rangeDirection: { up: 'Up', right: 'Right', down: 'Down', left: 'Left' },
};

export const ORIGIN_MEANINGS: Record<Origin | 'assumed', string> = {
  stated: 'The file states it',
  given: 'You gave it',
  derived: 'Worked out from what the file states',
  estimated: 'Estimated from the imagery',
  assumed: 'Nothing says what it is',
};

const brief = (value: number): number => Number(value.toPrecision(4));

/** A field's value, or else what is assumed of it. */
export function geometryText(geometry: Geometry, field: GeometryField): string {
  const { spacingM, depressionDeg } = geometry;
  if (field === 'spacingM') return spacingM ? `${brief(spacingM.x)} × ${brief(spacingM.y)} m` : 'As each class';
  if (field === 'depressionDeg') return depressionDeg ? `${brief(depressionDeg)}°` : 'As each class';
  const value = geometry[field] ?? ASSUMED_GEOMETRY[field];
  return typeof value === 'number' ? `${brief(value)}°` : (GEOMETRY_CHOICES[field] as Record<string, string>)[value];
}

export interface GeometryFact {
  field: GeometryField;
  title: string;
  text: string;
  origin: Origin | 'assumed';
}

export function geometryFacts({ geometry, origins }: ResolvedGeometry): GeometryFact[] {
  return (Object.entries(GEOMETRY_TITLES) as [GeometryField, string][]).map(([field, title]) => ({
    field,
    title,
    text: geometryText(geometry, field),
    origin: origins[field] ?? 'assumed',
  }));
}
