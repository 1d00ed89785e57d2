import type { LonLat } from '../raster.ts';

export interface Feature {
  /** One position is a point, two are a line, and more are the corners of an area. None leaves the feature unlocated. */
  positions: LonLat[];
  properties: Record<string, unknown>;
}

export const featureText = ({ positions, properties }: Feature): string =>
  JSON.stringify({ type: 'Feature', geometry: geometryOf(positions), properties });

export const collectionText = (featureTexts: string[]): string =>
  `{"type":"FeatureCollection","features":[${featureTexts.join()}]}`;

export const geoJsonOf = (features: Feature[]): string => collectionText(features.map(featureText));

/** A box astride the antimeridian stays in one piece, a little past 180 degrees, and does not girdle the Earth. */
const coordinatesOf = (positions: LonLat[]): number[][] =>
  positions.map(({ lon, lat }) => [lon - 360 * Math.round((lon - positions[0].lon) / 360), lat]);

/** RFC 7946 and KML want an outline to be closed and to run anticlockwise, and an image may be mirrored on the ground. */
export function ringOf(positions: LonLat[]): number[][] {
  const corners = coordinatesOf(positions);
  const [[ax, ay], [bx, by], [cx, cy]] = corners;
  const ring = [...corners, corners[0]];
  return (bx - ax) * (cy - ay) > (by - ay) * (cx - ax) ? ring : ring.reverse();
}

function geometryOf(positions: LonLat[]): object | null {
  if (positions.length === 0) return null;
  if (positions.length === 1) return { type: 'Point', coordinates: coordinatesOf(positions)[0] };
  if (positions.length === 2) return { type: 'LineString', coordinates: coordinatesOf(positions) };
  return { type: 'Polygon', coordinates: [ringOf(positions)] };
}
