// Between an area on the Earth and its outline in one scene.
import { sum } from 'd3-array';
import type { Polygon } from '../../../src-preload/shared/areas.ts';
import { boxAround, cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { Box, Point } from '../../../src-preload/shared/terms.ts';
import { isOnEarth, wrappedDeg, type Locate } from '../geolocation/earth.ts';
import { pixelFinder } from '../geolocation/pixel-finder.ts';
import type { Size } from '../pixels.ts';
import type { Shape } from './shape.ts';

/** A straight line on one grid is bent on another, so it is followed in this many steps across a scene. */
const STEPS = 128;

/** Outlines are cut off this far outside a scene, where the cuts cannot be seen. */
const MARGIN = { share: 0.01, px: 4 };

/** A coastline may be far finer than the scene. */
const MIN_STEP_PX = 0.5;

/** More would hold up the window, to send and to draw. */
const MAX_DRAWN_POINTS = 40_000;

const between = (from: Point, to: Point, share: number): Point => [
  from[0] + share * (to[0] - from[0]),
  from[1] + share * (to[1] - from[1]),
];

/** Sutherland and Hodgman's method. */
function clipped(ring: Point[], box: Box): Point[] {
  return box.reduce((points, edge, side) => {
    const depthOf = (point: Point): number => (side < 2 ? 1 : -1) * (point[side % 2] - edge);
    const kept: Point[] = [];
    points.forEach((to, i) => {
      const from = points.at(i - 1)!;
      const [before, after] = [depthOf(from), depthOf(to)];
      if (before < 0 !== after < 0) kept.push(between(from, to, before / (before - after)));
      if (after >= 0) kept.push(to);
    });
    return kept;
  }, ring);
}

function inSteps(ring: Point[], [x0, y0, x1, y1]: Box): Point[] {
  const points: Point[] = [];
  ring.forEach((from, i) => {
    const to = ring[(i + 1) % ring.length];
    const share = Math.max(Math.abs(to[0] - from[0]) / (x1 - x0), Math.abs(to[1] - from[1]) / (y1 - y0));
    const steps = Math.ceil(STEPS * share);
    for (let step = 0; step < steps; step++) points.push(between(from, to, step / steps));
  });
  return points;
}

function thinned(ring: Point[], stepPx = MIN_STEP_PX): Point[] {
  let last: Point = [Infinity, Infinity];
  return ring.filter((point) => Math.hypot(point[0] - last[0], point[1] - last[1]) >= stepPx && (last = point));
}

/**
 * Each side goes the short way round, so longitudes may run on past 180 degrees. Only a side from one end of the map
 * to the other is taken at its word. A ring that ends a whole turn from where it began surrounds the nearer pole.
 */
function unwrapped(ring: Point[]): Point[] {
  let turns = 0;
  const points = [...ring, ring[0]].map(([lon, lat], i): Point => {
    const step = i > 0 ? lon - ring[i - 1][0] : 0;
    if (Math.abs(step) > 180 && Math.abs(Math.abs(step) - 360) > 1e-6) turns -= Math.round(step / 360);
    return [lon + 360 * turns, lat];
  });
  if (turns === 0) return points;
  const [, south, , north] = boxAround(ring);
  const pole = south + north < 0 ? -90 : 90;
  return [...points, [points.at(-1)![0], pole], [points[0][0], pole]];
}

/** The longitudes and latitudes about a scene. */
function windowOf(locate: Locate, size: Size, pixelAt: NonNullable<ReturnType<typeof pixelFinder>>): Box {
  const whole: Box = [0, 0, size.width, size.height];
  const middle = locate(size.width / 2, size.height / 2).lon;
  const rim = inSteps(cornersOf(whole), whole).map((point) => locate(...point));
  const [west, south, east, north] = boxAround(
    rim.filter(isOnEarth).map(({ lon, lat }) => [middle + wrappedDeg(lon - middle), lat]),
  );
  const [across, up] = [MARGIN.share * (east - west), MARGIN.share * (north - south)];
  const pole = Math.sign(south + north) * 90;
  const [x, y] = pixelAt({ lon: 0, lat: pole });
  if (pole !== 0 && x >= 0 && y >= 0 && x <= size.width && y <= size.height)
    return [middle - 180, Math.min(south - up, pole), middle + 180, Math.max(north + up, pole)];
  return [west - across, south - up, east + across, north + up];
}

/** The parts of a ring that lie in a window, at whichever turn about the Earth. */
function partsIn(window: Box, ring: Point[]): Point[][] {
  const points = unwrapped(ring);
  const [west, south, east, north] = boxAround(points);
  if (north < window[1] || south > window[3]) return [];
  const parts = [];
  for (let shift = 360 * Math.ceil((window[0] - east) / 360); west + shift < window[2]; shift += 360) {
    const shifted = shift === 0 ? points : points.map(([lon, lat]): Point => [lon + shift, lat]);
    parts.push(clipped(shifted, window));
  }
  return parts;
}

/** What of a shape lies in a scene, in its pixels. Null for one on the Earth, if the scene has no positions. */
export function placed(shape: Shape, size: Size, locate?: Locate): Polygon[] | null {
  let inPixels = (ring: Point[]): Point[][] => [ring];
  if (shape.isOnEarth) {
    const pixelAt = locate && pixelFinder(locate, size);
    if (!pixelAt) return null;
    const window = windowOf(locate, size, pixelAt);
    inPixels = (ring) =>
      partsIn(window, ring).map((part) => thinned(inSteps(part, window).map(([lon, lat]) => pixelAt({ lon, lat }))));
  }
  const scene: Box = [-MARGIN.px, -MARGIN.px, size.width + MARGIN.px, size.height + MARGIN.px];
  const inScene = (polygon: Polygon): Polygon =>
    polygon
      .flatMap(inPixels)
      .map((ring) => clipped(ring, scene))
      .filter((ring) => ring.length > 2);
  return shape.polygons.map(inScene).filter((polygon) => polygon.length > 0);
}

/** For drawing: an intricate coast loses its finest bends and its smallest islands. */
export function coarsened(polygons: Polygon[]): Polygon[] {
  let coarse = polygons;
  for (let stepPx = 2 * MIN_STEP_PX; sum(coarse.flat(), ({ length }) => length) > MAX_DRAWN_POINTS; stepPx *= 1.5) {
    coarse = polygons
      .map((rings) => rings.map((ring) => thinned(ring, stepPx)).filter((ring) => ring.length > 2))
      .filter((rings) => rings.length > 0);
  }
  return coarse;
}

/** An outline in a scene's pixels, put on the Earth if the scene has positions. It is cut off at the scene's edges. */
export function shapeOf(outline: Point[], { width, height }: Size, locate?: Locate): Shape {
  const whole: Box = [0, 0, width, height];
  const ring = clipped(outline, whole);
  if (ring.length < 3) return { isOnEarth: false, polygons: [] };
  const positions = locate && inSteps(ring, whole).map((point) => locate(...point));
  if (!positions?.length || !positions.every(isOnEarth)) return { isOnEarth: false, polygons: [[ring]] };
  return { isOnEarth: true, polygons: [[positions.map(({ lon, lat }) => [lon, lat])]] };
}
