import type { LonLat } from '../raster.ts';

export interface Feature {
  /** One position is a point, two are a line, and more are the corners of an area. None leaves the feature unlocated. */
  positions: LonLat[];
  properties: Record<string, unknown>;
}

export function geoJsonOf(features: Feature[]): string {
  return JSON.stringify({
    type: 'FeatureCollection',
    features: features.map(({ positions, properties }) => ({
      type: 'Feature',
      geometry: geometryOf(positions),
      properties,
    })),
  });
}

function geometryOf(positions: LonLat[]): object | null {
  if (positions.length === 0) return null;
  // A box astride the antimeridian stays in one piece, a little past 180 degrees, and does not girdle the Earth.
  const corners = positions.map(({ lon, lat }) => [lon - 360 * Math.round((lon - positions[0].lon) / 360), lat]);
  if (corners.length === 1) return { type: 'Point', coordinates: corners[0] };
  if (corners.length === 2) return { type: 'LineString', coordinates: corners };

  // RFC 7946 wants an outline to run anticlockwise, and an image may be mirrored on the ground.
  const [[ax, ay], [bx, by], [cx, cy]] = corners;
  const ring = [...corners, corners[0]];
  return { type: 'Polygon', coordinates: [(bx - ax) * (cy - ay) > (by - ay) * (cx - ax) ? ring : ring.reverse()] };
}
