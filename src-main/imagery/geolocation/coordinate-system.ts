import { toProj4 } from 'geotiff-geokeys-to-proj4';
import proj4 from 'proj4';
import type { LonLat } from '../raster.ts';
import { wrappedDeg } from './earth.ts';

export interface CoordinateSystem {
  name: string;
  toLonLat(x: number, y: number): LonLat;
}

const USER_DEFINED = 32767;

/** The system that GeoTIFF keys name or define, if it is one that can be turned into WGS84. */
export function coordinateSystemOf(keys: Partial<Record<string, unknown>>): CoordinateSystem | undefined {
  const code = keys.ProjectedCSTypeGeoKey ?? keys.GeographicTypeGeoKey;
  try {
    const { proj4: definition, conversionParameters, errors } = toProj4(keys);
    if (Object.keys(errors).length > 0) return undefined;
    const converter = proj4(definition, 'WGS84');
    return {
      name: typeof code === 'number' && code !== USER_DEFINED ? `EPSG:${code}` : definition,
      toLonLat(x, y) {
        const [lon, lat] = converter.forward([x * conversionParameters.x, y * conversionParameters.y]);
        return { lon: wrappedDeg(lon), lat };
      },
    };
  } catch {
    // The pixels are still of use without a position.
    return undefined;
  }
}
