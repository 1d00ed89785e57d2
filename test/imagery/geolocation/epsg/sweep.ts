// Compares every EPSG system with PROJ. It takes the output of reference.py, and with --write remakes the corrections.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { group, least, max, mean, rollups } from 'd3-array';
import { distanceM } from '../../../../src-main/imagery/geolocation/bearings.ts';
import {
  coordinateSystemIn,
  coordinateSystemOf,
  IN_GRADS,
  librarySystemIn,
  librarySystemOf,
  nameIn,
  registered,
  systemDefinedBy,
} from '../../../../src-main/imagery/geolocation/coordinate-system.ts';
import { minus, surfacePointAt, upAt } from '../../../../src-main/imagery/geolocation/earth.ts';

const CORRECTIONS = new URL('../../../../src-main/imagery/geolocation/epsg-corrections.json', import.meta.url);

/** One shift stands for a datum whose grids and regional shifts differ by up to `most`. Where PROJ knows none, it uses none. */
const TOLERANCE_M = { close: 10, most: 100, unknownShift: 1000 };

/** A published shift is taken over a fitted one unless it is this many times worse. */
const FITTED_PENALTY = 2;

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const listed = readFileSync(positionals[0], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map((system) => {
    const shifted = system.points.filter(({ isShiftKnown }) => isShiftKnown);
    return { ...system, isShiftKnown: shifted.length > 0, points: shifted.length > 0 ? shifted : system.points };
  });
// A system with several areas of use is listed once for each.
const systems = [...new Map(listed.map((system) => [system.code, system])).values()];

const keysOf = ({ code, isGeographic }) => ({
  [isGeographic ? 'GeographicTypeGeoKey' : 'ProjectedCSTypeGeoKey']: code,
});

/** The worst over the points. A system that PROJ cannot convert cannot be shown to be right. */
const errorM = (system, { points }) =>
  max(points, (point) => distanceM(system.toLonLat(point.x, point.y), point) ?? Infinity) ?? Infinity;

const isRight = (system, reference) =>
  system && errorM(system, reference) < (reference.isShiftKnown ? TOLERANCE_M.most : TOLERANCE_M.unknownShift);

/** PROJ's own definition, with the datum shift that carries its points onto PROJ's answers. */
function refitted({ code, definition, axesM: [a, b], unit, points }) {
  const bare = definition?.replace(/ \+(no_defs|type=crs|datum=\S+|ellps=\S+|towgs84=\S+|a=\S+|b=\S+|rf=\S+)/g, '');
  const local = definition && `${bare} +a=${a} +b=${b}${unit === 'grad' ? IN_GRADS : ''}`;
  const system = local && systemDefinedBy('', local);
  if (!system) return [];
  const onLocalEllipsoid = (position) => {
    const [x, y, z] = upAt(position);
    const radiusM = a / Math.sqrt(1 - (1 - (b / a) ** 2) * z ** 2);
    return [x * radiusM, y * radiusM, z * radiusM * (b / a) ** 2];
  };
  const shifts = points.map((point) =>
    minus(surfacePointAt(point), onLocalEllipsoid(system.toLonLat(point.x, point.y))),
  );
  const shift = [0, 1, 2].map((axis) => Math.round(mean(shifts, (each) => each[axis])));
  const published = /\+towgs84=\S+/.exec(registered(definition.includes('NAD27') ? 4267 : code) ?? '') ?? [];
  // A longer shift would be hiding a fault in the projection.
  const fitted = Math.hypot(...shift) < 3000 ? [`+towgs84=${shift}`] : [];
  return ['', ...published, ...fitted].map((each) => `${local} ${each}`.trim());
}

async function correctionOf(reference) {
  const library = await librarySystemOf(keysOf(reference));
  const before = library ? errorM(library, reference) : Infinity;
  const [close, most] = reference.isShiftKnown
    ? [TOLERANCE_M.close, TOLERANCE_M.most]
    : [TOLERANCE_M.unknownShift, TOLERANCE_M.unknownShift];
  if (before < close) return undefined;
  const errors = refitted(reference).map((text) => [text, errorM(systemDefinedBy('', text), reference)]);
  const [best, after = Infinity] =
    least(errors, ([, error]) => error * (errors.at(-1)[1] === error ? FITTED_PENALTY : 1)) ?? [];
  if (after < Math.min(most, before / 1.5)) return best;
  return before < most || !library ? undefined : after < most ? best : null;
}

if (values.write) {
  const entries = await Promise.all(systems.map(async (each) => [each.code, await correctionOf(each)]));
  const misread = systems.filter((each) => each.esri && !isRight(librarySystemIn(each.esri), each));
  const namesakes = group(systems, ({ esri }) => nameIn(esri ?? ''));
  const codeOf = ({ esri, code }) => (namesakes.get(nameIn(esri)).every((other) => other.esri === esri) ? code : null);
  const codes = Object.fromEntries(misread.map((each) => [nameIn(each.esri), codeOf(each)]));
  writeFileSync(CORRECTIONS, `${JSON.stringify({ definitions: Object.fromEntries(entries), codes }, null, 2)}\n`);
} else {
  const ways = {
    code: (each) => coordinateSystemOf(keysOf(each)),
    'ESRI text': ({ esri }) => esri && coordinateSystemIn(esri),
  };
  for (const [way, systemOf] of Object.entries(ways)) {
    const outcomes = await Promise.all(
      systems.map(async (reference) => {
        const system = await systemOf(reference);
        if (!system) return ['no position', reference.code];
        const error = errorM(system, reference);
        const bound = Object.values(TOLERANCE_M).find((limit) => error < limit);
        if (isRight(system, reference)) return [`within ${bound} m`, reference.code];
        process.exitCode = 1;
        return ['wrong', reference.code];
      }),
    );
    const counts = rollups(
      outcomes,
      (same) => same.length,
      ([outcome]) => outcome,
    );
    console.log(
      `By ${way}:`,
      Object.fromEntries(counts),
      outcomes.flatMap(([outcome, code]) => (outcome === 'wrong' ? code : [])).join(' '),
    );
  }
}
