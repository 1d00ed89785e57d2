import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import {
  covers,
  difference,
  intersection,
  maskOf,
  pixelsIn,
  touches,
  union,
} from '../../../src-main/imagery/areas/mask.ts';
import { coarsened, placed, shapeOf } from '../../../src-main/imagery/areas/placement.ts';
import { unpacked } from '../../../src-main/imagery/areas/shape.ts';
import { readAreas } from '../../../src-main/imagery/areas/tasks.ts';
import { wrappedDeg } from '../../../src-main/imagery/geolocation/earth.ts';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import { scratchFolder } from '../../support/data.ts';

const folder = scratchFolder();
const ring = (...box) => [...cornersOf(box as never), [box[0], box[1]]];
const written = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));

/** A thousand pixels a side, each of a thousandth of a degree. */
const SIZE = { width: 1000, height: 1000 };
const gridFrom = (west, north) => (x, y) => ({ lon: wrappedDeg(west + x / 1000), lat: north - y / 1000 });
const groundOf = (polygons, locate) => maskOf(placed({ isOnEarth: true, polygons }, SIZE, locate)!, SIZE);

test('masks agree, pixel by pixel, with a test of each triangle', () => {
  const size = { width: 24, height: 18 };
  const point = fc.tuple(fc.integer({ min: -8, max: 30 }), fc.integer({ min: -8, max: 24 }));
  // No side passes through a pixel's centre.
  const triangles = fc.array(
    fc.tuple(point, point, point).map((corners) => corners.map(([x, y]) => [x + 0.013, y + 0.0007])),
    { maxLength: 3 },
  );
  const isInAny = (list, [x, y]) =>
    list.some((corners) => {
      const sides = corners.map(
        ([u, v], i) => (corners.at(i - 1)[0] - u) * (y - v) - (corners.at(i - 1)[1] - v) * (x - u),
      );
      return sides.every((side) => side > 0) || sides.every((side) => side < 0);
    });
  const centres = Array.from({ length: 24 * 18 }, (_, i): [number, number] => [
    (i % 24) + 0.5,
    Math.floor(i / 24) + 0.5,
  ]);
  fc.assert(
    fc.property(triangles, triangles, (first, second) => {
      const [a, b] = [first, second].map((list) => maskOf(list.map((corners) => [corners]) as never, size));
      for (const [mask, rule] of [
        [union(a, b), (one, other) => one || other],
        [intersection(a, b), (one, other) => one && other],
        [difference(a, b), (one, other) => one && !other],
      ] as const) {
        const inside = centres.filter((centre) => rule(isInAny(first, centre), isInAny(second, centre)));
        expect(centres.filter((centre) => covers(mask, centre))).toEqual(inside);
        expect(pixelsIn(mask)).toBe(inside.length);
        expect(touches(mask, [5, 4, 9, 7])).toBe(inside.some(([x, y]) => x > 5 && x < 9 && y > 4 && y < 7));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['in one piece', [[ring(179.8, 10.2, -179.7, 10.6)]]],
  ['running on past 180', [[ring(179.8, 10.2, 180.3, 10.6)]]],
  ['cut in two', [[ring(179.8, 10.2, 180, 10.6)], [ring(-180, 10.2, -179.7, 10.6)]]],
])('an area astride the date line, %s', (_, polygons) => {
  expect(groundOf(polygons, gridFrom(179.5, 11))).toEqual([{ top: 400, bottom: 800, edges: [300, 800] }]);
  expect(groundOf(polygons, gridFrom(-0.5, 11))).toEqual([]);
});

test('a band about the whole Earth, and a ring about the pole, have the right inside', () => {
  expect(pixelsIn(groundOf([[ring(-180, -90, 180, -70.5)]], gridFrom(179.5, -70)))).toBe(500_000);
  const cap = [-150, -30, 90].map((lon) => [lon, -70.25]);
  expect(pixelsIn(groundOf([[cap]], gridFrom(20, -70)))).toBe(750_000);
});

test('an area that is drawn in one pass covers the same ground in another, turned and mirrored', () => {
  const shape = shapeOf(cornersOf([100, 200, 400, 300]), SIZE, gridFrom(5, 50));
  const other = (x, y) => ({ lon: 5 + y / 2000, lat: 50 - x / 1000 });
  expect(groundOf(shape.polygons, other)).toEqual([{ top: 200, bottom: 800, edges: [200, 300] }]);
});

test('an intricate coast masks to the pixel, and is drawn with fewer points', () => {
  const teeth = Array.from({ length: 100_000 }, (_, i) => [5 + i / 1e5, 49.5 + (i % 2 ? 0.002 : -0.002)]);
  const land = placed(
    { isOnEarth: true, polygons: [[[...teeth, [60, 49.5], [60, 0], [5, 0]]]] as never },
    SIZE,
    gridFrom(5, 50),
  )!;
  const mask = maskOf(land, SIZE);
  expect([touches(mask, [0, 0, 1000, 497]), mask.at(-1)!.top <= 502, mask.at(-1)!.edges]).toEqual([
    false,
    true,
    [0, 1000],
  ]);
  expect(coarsened(land).flat(2).length).toBeLessThan(40_000);
  expect(pixelsIn(maskOf(coarsened(land), SIZE)) / 500_000).toBeCloseTo(1, 1);
});

const POLYGONS = [[ring(5.1, 49.1, 5.9, 49.9), ring(5.2, 49.2, 5.4, 49.4)], [ring(7, 49, 8, 50)]];
const boundary = (side, points) =>
  `<${side}BoundaryIs><LinearRing><coordinates>\n${points.join(',0\n')}</coordinates></LinearRing></${side}BoundaryIs>`;
const KML = `<?xml version="1.0" encoding="UTF-8"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
  <Placemark><MultiGeometry>${POLYGONS.map(([outer, hole]) => `<Polygon>${boundary('outer', outer)}${hole ? boundary('inner', hole) : ''}</Polygon>`).join('')}</MultiGeometry></Placemark>
  <Placemark><Point><coordinates>5,49</coordinates></Point></Placemark>
  <GroundOverlay><LatLonBox><north>50</north><south>49</south><east>6</east><west>5</west></LatLonBox></GroundOverlay>
</Folder></Document></kml>`;
const geometries = [{ type: 'MultiPolygon', coordinates: POLYGONS }, { type: 'Point', coordinates: [5, 49] }, null];
const GEOJSON = JSON.stringify({
  type: 'FeatureCollection',
  features: geometries.map((geometry) => ({ type: 'Feature', geometry })),
});

test.each([
  ['land.geojson', GEOJSON],
  ['notepad.JSON', Buffer.from(`\uFEFF${GEOJSON}`, 'utf16le')],
  ['land.kml', `\uFEFF${KML}`],
  ['typed.kml', KML.replaceAll(',', ', ').replace('<Folder>', '<Folder><name>A & B&nbsp;</name>')],
  ['land.kmz', zipSync({ 'doc.kml': Buffer.from(KML) })],
])('%s gives its polygons with their holes', async (name, content) => {
  const { shape, others } = await readAreas(written(name, content));
  expect(unpacked(shape).polygons).toHaveLength(POLYGONS.length);
  expect(others).toBe(1);
  expect(pixelsIn(groundOf(unpacked(shape).polygons, gridFrom(5, 50)))).toBe(800 ** 2 - 200 ** 2);
});

test.each([
  [
    'utm.geojson',
    JSON.stringify({ type: 'Polygon', coordinates: [ring(5e5, 4e6, 6e5, 5e6)] }),
    /\[500000,4000000\].*WGS84/,
  ],
  ['line.geojson', JSON.stringify({ type: 'LineString', coordinates: ring(1, 2, 3, 4) }), /only points and lines/],
  ['other.json', '{"images": []}', /not valid GeoJSON/],
  ['short.kml', KML.slice(0, 300), /cannot be read/],
  ['land.shp', '', /\.geojson, \.json, \.kml and \.kmz/],
])('%s is refused with the cause', (name, content, cause) =>
  expect(readAreas(written(name, content))).rejects.toThrow(cause),
);
