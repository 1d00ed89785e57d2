import proj4 from 'proj4';
import definitions from 'proj4js-definitions';
import type { LonLat } from '../raster.ts';
import { wrappedDeg } from './earth.ts';
import corrections from './epsg-corrections.json' with { type: 'json' };

export interface CoordinateSystem {
  name: string;
  toLonLat(x: number, y: number): LonLat;
}

type GeoKeys = Partial<Record<string, unknown>>;

interface Conversion {
  proj4: string;
  conversionParameters: { x: number };
  isGCS: boolean;
  errors: object;
}

/** By ProjCoordTransGeoKey. */
const METHOD = { mercator: 7, polarStereographic: 15, equirectangular: 17 };

const USER_DEFINED = 32767;
const GEOGRAPHIC_MODEL = 2;
const GRADS = 9105;
const DEGREES_PER_GRAD = 0.9;

/** Our own addition to a definition, since PROJ's have no unit for angles. */
export const IN_GRADS = ' +units=grad';

const REGISTRY = new Map(definitions);

/**
 * Where the libraries disagree with PROJ. For a code: a better definition, or null for none. For a name in ESRI's
 * well-known text, which lacks datum shifts: its code, or null where several share it. docs/architecture.md tells how the file is made.
 */
const CORRECTIONS: {
  definitions: Partial<Record<number, string | null>>;
  codes: Partial<Record<string, number | null>>;
} = corrections;

/** The projections whose well-known text the library reads rightly. */
const SOUND_TEXT =
  /^GEOGCS|PROJECTION\["(Transverse_Mercator|Gauss_Kruger|Lambert_Conformal_Conic\w*|Albers\w*|Mercator\w*|\w*Stereographic\w*|Lambert_Azimuthal_Equal_Area)"/i;

/** From GeoTIFF keys, the library gets the origin or the axes of these wrong. No position is better than a wrong one. */
const MISREAD = /\+proj=(omerc|krovak|labrd)|\+axis=(ws|sw)/;

/** The registry shifts NAD27 by grid files. This is its mean shift, which is good to about 10 m. */
const NAD27 = '+ellps=clrk66 +towgs84=-8,160,176';

const isCode = (key: unknown): key is number => typeof key === 'number' && key > 0 && key !== USER_DEFINED;

export const registered = (code: unknown): string | undefined =>
  isCode(code) ? REGISTRY.get(`EPSG:${code}`)?.replace('+datum=NAD27', NAD27) : undefined;

const isGeographic = (keys: GeoKeys): boolean =>
  keys.GTModelTypeGeoKey === undefined ? !keys.ProjectedCSTypeGeoKey : keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL;

const codeOf = (keys: GeoKeys): unknown =>
  isGeographic(keys) ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey;

/** ArcGIS writes a system that the keys cannot express, web Mercator among them, as text in a citation. */
const citedByEsri = ({ PCSCitationGeoKey: citation }: GeoKeys): string | undefined =>
  typeof citation === 'string' ? /^ESRI PE String = (.*\])/.exec(citation)?.[1] : undefined;

/** Parameters that the library drops. In a definition, later ones override earlier ones. */
function droppedParameters(keys: GeoKeys): string {
  const [method, originDeg, parallelDeg] = [
    keys.ProjCoordTransGeoKey,
    keys.ProjNatOriginLatGeoKey,
    keys.ProjStdParallel1GeoKey,
  ].map(Number);
  if (method === METHOD.polarStereographic) {
    // Away from the pole, the origin's latitude is that of true scale.
    const meridianDeg = Number(keys.ProjStraightVertPoleLongGeoKey ?? keys.ProjNatOriginLongGeoKey ?? 0);
    const trueScale = Math.abs(originDeg) < 90 ? `+lat_ts=${originDeg}` : '';
    return `+lat_0=${originDeg < 0 ? -90 : 90} +lon_0=${meridianDeg} ${trueScale}`;
  }
  return (method === METHOD.mercator || method === METHOD.equirectangular) && parallelDeg
    ? `+lat_ts=${parallelDeg}`
    : '';
}

/** For systems that are user-defined, or newer than the registry. This library knows few datum shifts. */
async function definitionFrom(keys: GeoKeys): Promise<string | undefined> {
  // Its own types do not resolve under Node's module rules.
  const { toProj4 } = (await import('geotiff-geokeys-to-proj4')) as unknown as {
    toProj4: (keys: GeoKeys) => Conversion;
  };
  const { ProjectedCSTypeGeoKey, VerticalCSTypeGeoKey, VerticalUnitsGeoKey, ...ownKeys } = keys;
  const {
    proj4: definition,
    conversionParameters,
    isGCS,
    errors,
  } = toProj4(isCode(ProjectedCSTypeGeoKey) ? { ProjectedCSTypeGeoKey } : ownKeys);
  if (Object.keys(errors).length > 0 || isGCS !== isGeographic(keys) || MISREAD.test(definition)) return undefined;
  const shift = /\+towgs84=\S+/.exec(registered(keys.GeographicTypeGeoKey) ?? '')?.[0] ?? '';
  const unit = isGCS || conversionParameters.x === 1 ? '' : `+to_meter=${conversionParameters.x}`;
  return `${shift} ${definition} ${droppedParameters(keys)} ${unit}`.trim();
}

/** The radius of the sphere with the area of an ellipsoid. */
function authalicRadiusM(a: number, b: number): number {
  const eccentricity = Math.sqrt(1 - (b / a) ** 2);
  return Math.sqrt((a ** 2 + (b ** 2 * Math.atanh(eccentricity)) / eccentricity) / 2);
}

/** The library cannot project on a sphere (`+R_A`) and keep the ellipsoid's datum, so that takes two steps. */
function stepsOf(definition: string): string[] {
  const [, projection, datum, a, b] = /^(.*\+R_A.*) (\+a=(\S+) \+b=(\S+).*)/.exec(definition) ?? [];
  if (!datum) return [definition];
  const radiusM = authalicRadiusM(Number(a), Number(b));
  return [`${projection.replace('+R_A', '')} +a=${radiusM} +b=${radiusM}`, `+proj=longlat ${datum}`];
}

/** A system from a PROJ definition or well-known text, if it is one that can be turned into WGS84. */
export function systemDefinedBy(name: string, definition: string): CoordinateSystem | undefined {
  // GeoTIFF puts east before north whatever a system's own order, but some grids count west and south.
  const axes = /\+axis=(ws|sw)u/.exec(definition)?.[1];
  const unit = definition.includes(IN_GRADS) ? DEGREES_PER_GRAD : 1;
  try {
    const steps = stepsOf(definition.replace(IN_GRADS, '')).map((step) => proj4(step, 'WGS84'));
    return {
      name,
      toLonLat(x, y) {
        const point = axes === 'ws' ? [-x, -y] : axes === 'sw' ? [-y, -x] : [x * unit, y * unit];
        try {
          const [lon, lat] = steps.reduce((position, step) => step.forward(position), point);
          return { lon: wrappedDeg(lon), lat };
        } catch {
          // Some projections have no answer outside their domain.
          return { lon: NaN, lat: NaN };
        }
      },
    };
  } catch {
    // The pixels are still of use without a position.
    return undefined;
  }
}

/** The system that the libraries make of GeoTIFF keys, before any correction. */
export async function librarySystemOf(keys: GeoKeys): Promise<CoordinateSystem | undefined> {
  const code = codeOf(keys);
  const cited = registered(code) ? undefined : citedByEsri(keys);
  if (cited) return coordinateSystemIn(cited);
  const definition = registered(code) ?? (await definitionFrom(keys).catch(() => undefined));
  const unit = isGeographic(keys) && keys.GeogAngularUnitsGeoKey === GRADS ? IN_GRADS : '';
  return definition ? systemDefinedBy(isCode(code) ? `EPSG:${code}` : definition, definition + unit) : undefined;
}

/** The system that GeoTIFF keys name or define. There is none where its positions would be wrong. */
export async function coordinateSystemOf(keys: GeoKeys): Promise<CoordinateSystem | undefined> {
  const code = Number(codeOf(keys));
  const correction = CORRECTIONS.definitions[code];
  if (correction === undefined) return librarySystemOf(keys);
  return correction === null ? undefined : systemDefinedBy(`EPSG:${code}`, correction);
}

export const nameIn = (wkt: string): string => /"(.*?)"/.exec(wkt)?.[1] ?? '';

/** The system that the library makes of well-known text, before any correction. */
export const librarySystemIn = (wkt: string): CoordinateSystem | undefined =>
  SOUND_TEXT.test(wkt) ? systemDefinedBy(nameIn(wkt), wkt) : undefined;

/** The system that well-known text defines, as in a .prj file. */
export async function coordinateSystemIn(text: string): Promise<CoordinateSystem | undefined> {
  const wkt = text
    .split('\n')
    .map((line) => line.trim())
    .join('');
  const corrected = CORRECTIONS.codes[nameIn(wkt)];
  const code = Number(/(?:AUTHORITY|ID)\["EPSG", ?"?(\d+)"?\]\]$/.exec(wkt)?.[1] ?? corrected);
  if (!code) return corrected === null ? undefined : librarySystemIn(wkt);
  return coordinateSystemOf({ [wkt.startsWith('GEO') ? 'GeographicTypeGeoKey' : 'ProjectedCSTypeGeoKey']: code });
}
