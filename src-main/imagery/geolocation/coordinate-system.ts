import epsg from 'epsg';
import proj4 from 'proj4';
import type { LonLat } from '../raster.ts';
import { wrappedDeg } from './earth.ts';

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
const PROJECTED_MODEL = 1;
const GEOGRAPHIC_MODEL = 2;

/** The registry shifts NAD27 by grid files. This is its mean shift, which is good to about 10 m. */
const NAD27 = '+ellps=clrk66 +towgs84=-8,160,176';

const isCode = (key: unknown): key is number => typeof key === 'number' && key > 0 && key !== USER_DEFINED;

const registered = (code: unknown): string | undefined =>
  isCode(code) ? epsg[`EPSG:${code}`]?.replace('+datum=NAD27', NAD27) : undefined;

/** Parameters that the library drops. In a definition, later ones override earlier ones. */
function corrections(keys: GeoKeys): string {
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
  if (Object.keys(errors).length > 0 || (isGCS && keys.GTModelTypeGeoKey !== GEOGRAPHIC_MODEL)) return undefined;
  const shift = /\+towgs84=\S+/.exec(registered(keys.GeographicTypeGeoKey) ?? '')?.[0] ?? '';
  return `${shift} ${definition} ${corrections(keys)} ${isGCS ? '' : `+to_meter=${conversionParameters.x}`}`.trim();
}

/** The system that GeoTIFF keys name or define, if it is one that can be turned into WGS84. */
export async function coordinateSystemOf(keys: GeoKeys): Promise<CoordinateSystem | undefined> {
  const model = keys.GTModelTypeGeoKey ?? (keys.ProjectedCSTypeGeoKey ? PROJECTED_MODEL : GEOGRAPHIC_MODEL);
  const code = model === GEOGRAPHIC_MODEL ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey;
  try {
    const definition = registered(code) ?? (await definitionFrom(keys));
    if (!definition) return undefined;
    const converter = proj4(definition, 'WGS84');
    return {
      name: isCode(code) ? `EPSG:${code}` : definition,
      toLonLat(x, y) {
        // Some projections have no answer outside their domain.
        const [lon, lat] = (converter.forward([x, y]) as number[] | null) ?? [NaN, NaN];
        return { lon: wrappedDeg(lon), lat };
      },
    };
  } catch {
    // The pixels are still of use without a position.
    return undefined;
  }
}
