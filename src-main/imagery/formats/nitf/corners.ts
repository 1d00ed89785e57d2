// Positions from the four corners that a NITF states, for an image with no better model.
import type { Locate } from '../../geolocation/earth.ts';
import type { LonLat } from '../../raster.ts';
import type { ImageSegment } from './segments.ts';
import type { Element } from '../xml.ts';

/** By ICORDS: the EPSG code before that of zone 1. */
const UTM_CODES: Partial<Record<string, number>> = { N: 32600, S: 32700 };

/** One corner of IGEOLO: in UTM, in degrees, or in degrees, minutes and seconds. */
async function cornerOf({ cornerSystem, corners }: ImageSegment, index: number): Promise<LonLat> {
  const field = (start: number, end: number): string => corners.slice(15 * index + start, 15 * index + end);
  const utm = UTM_CODES[cornerSystem];
  if (utm) {
    const { coordinateSystemOf } = await import('../../geolocation/coordinate-system.ts');
    const system = await coordinateSystemOf({ ProjectedCSTypeGeoKey: utm + Number(field(0, 2)) });
    return system?.toLonLat(Number(field(2, 8)), Number(field(8, 15))) ?? { lon: NaN, lat: NaN };
  }
  const degrees = (text: string): number => {
    if (cornerSystem === 'D') return Number(text);
    const [, whole, minutes, seconds, side] = /^(\d+)(\d\d)(\d\d)([NSEW])$/.exec(text) ?? [];
    return (side === 'S' || side === 'W' ? -1 : 1) * (Number(whole) + Number(minutes) / 60 + Number(seconds) / 3600);
  };
  return { lat: degrees(field(0, 7)), lon: degrees(field(7, 15)) };
}

/** Corners run clockwise from the first pixel, and name pixels' centres. */
export async function cornerModel(stack: ImageSegment[], height: number, sicd?: Element): Promise<Locate | undefined> {
  const [top, bottom] = [stack[0], stack[stack.length - 1]];
  // SICD's own corners have more digits.
  const stated = sicd
    ?.all('GeoData/ImageCorners/ICP')
    .map((corner) => ({ lon: corner.number('Lon'), lat: corner.number('Lat') }));
  const corners = stated?.length === 4 ? stated : await Promise.all([top, top, bottom, bottom].map(cornerOf));
  const isBlank = new Set(corners.map(({ lon, lat }) => `${lon} ${lat}`)).size < corners.length;
  if (isBlank) return undefined;
  const [x, y] = [top.width - 0.5, height - 0.5];
  const centres = [
    { x: 0.5, y: 0.5 },
    { x, y: 0.5 },
    { x, y },
    { x: 0.5, y },
  ];
  const { interpolateTiePoints } = await import('../../geolocation/tie-points.ts');
  return interpolateTiePoints(centres.map((centre, index) => ({ ...centre, ...corners[index] })));
}
