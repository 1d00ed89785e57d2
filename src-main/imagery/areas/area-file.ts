// The polygons of a GeoJSON, KML or KMZ file.
import { extname, join, sep } from 'node:path';
import { kml } from '@tmcw/togeojson';
import { DOMParser } from '@xmldom/xmldom';
import type { Polygon } from '../../../src-preload/shared/areas.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { diskFiles, parsed } from '../products/files.ts';
import { zipFiles } from '../products/zip.ts';

/** Such a file takes about ten times its size in memory while it is read. */
const MAX_BYTES = 128 * 2 ** 20;

/** Any object of GeoJSON, as yet unchecked. */
interface GeoJson {
  type?: unknown;
  features?: unknown;
  geometry?: unknown;
  geometries?: unknown;
  coordinates?: unknown;
  properties?: Record<string, unknown> | null;
}

export interface AreaFile {
  polygons: Polygon[];
  /** Points and lines, which surround nothing. */
  others: number;
}

function listOf(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new UserError('it is not valid GeoJSON');
  return value;
}

function positionOf(value: unknown): Point {
  const [lon, lat] = listOf(value);
  if (typeof lon === 'number' && typeof lat === 'number' && Math.abs(lon) <= 360 && Math.abs(lat) <= 90)
    return [lon, lat];
  throw new UserError(
    `${JSON.stringify([lon, lat]).slice(0, 60)} is not a longitude and a latitude, in that order. Save the file in WGS84 (EPSG:4326)`,
  );
}

function gather(object: unknown, found: AreaFile): AreaFile {
  const { type, features, geometry, geometries, coordinates, properties } = (object ?? {}) as GeoJson;
  if (type === 'FeatureCollection' || type === 'GeometryCollection') {
    for (const member of listOf(features ?? geometries)) gather(member, found);
  } else if (type === 'Feature') {
    // A picture that KML drapes on the ground comes as a polygon too.
    if (geometry && properties?.['@geometry-type'] !== 'groundoverlay') gather(geometry, found);
  } else if (type === 'Polygon' || type === 'MultiPolygon') {
    for (const rings of type === 'Polygon' ? [coordinates] : listOf(coordinates)) {
      const polygon = listOf(rings).map((ring) => listOf(ring).map(positionOf));
      if (polygon.at(0)?.at(2)) found.polygons.push(polygon.filter((ring) => ring.length > 2));
    }
  } else {
    listOf(coordinates);
    found.others++;
  }
  return found;
}

function fromKml(text: string): unknown {
  // Google Earth reads past a stray entity, and allows a space after the commas of a position. Fatal faults still throw.
  const parser = new DOMParser({ onError: () => undefined, locator: false });
  return kml(parser.parseFromString(text.trim().replace(/,\s+/g, ','), 'text/xml'));
}

const PARSERS: Partial<Record<string, (text: string) => unknown>> = {
  '.geojson': JSON.parse,
  '.json': JSON.parse,
  '.kml': fromKml,
  '.kmz': fromKml,
};

export async function readAreaFile(path: string): Promise<AreaFile> {
  const extension = extname(path).toLowerCase();
  const parse = PARSERS[extension];
  if (!parse) throw new UserError('areas are read from .geojson, .json, .kml and .kmz files');
  const isZip = extension === '.kmz';
  const files = isZip ? await zipFiles(path) : diskFiles();
  try {
    const member = isZip ? join(sep, files.list(sep).find((name) => /\.kml$/i.test(name)) ?? 'doc.kml') : path;
    const found = gather(await parsed(files, member, parse, MAX_BYTES), { polygons: [], others: 0 });
    if (found.polygons.length > 0) return found;
    throw new UserError(
      found.others > 0
        ? 'it has only points and lines. An area needs polygons, such as land polygons'
        : 'it has no polygons',
    );
  } finally {
    files.close();
  }
}
