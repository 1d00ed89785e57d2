// Image to ground as in SICD volume 3: a pixel fixes a range and a range rate, whose contour meets the ground once.
import type { LonLat } from '../raster.ts';
import { cross, dot, geodeticOf, minus, norm, scaled, sum, unit, upAt, type Vector } from './earth.ts';

/** The radar at the centre of a pixel's aperture, in Earth-centred metres. */
export interface Platform {
  position: Vector;
  velocity: Vector;
}

export interface Contour {
  rangeM: number;
  rangeRateMPerS: number;
}

/** The tangent plane moves to the last answer, which gains several digits each time. */
const PASSES = 4;

export function contourThrough(point: Vector, { position, velocity }: Platform): Contour {
  const lineOfSight = minus(position, point);
  return { rangeM: norm(lineOfSight), rangeRateMPerS: dot(velocity, unit(lineOfSight)) };
}

/** Where a contour meets the surface at the height of the scene's centre, on that side of the track. */
export function groundPosition({ rangeM, rangeRateMPerS }: Contour, platform: Platform, sceneCentre: Vector): LonLat {
  const { position, velocity } = platform;
  const { heightM } = geodeticOf(sceneCentre);
  let point = sceneCentre;
  for (let pass = 0; pass < PASSES; pass++) {
    const geodetic = geodeticOf(point);
    const up = upAt(geodetic);
    const altitudeM = dot(minus(position, point), up) + geodetic.heightM - heightM;
    const climbMPerS = dot(velocity, up);
    const groundVelocity = minus(velocity, scaled(up, climbMPerS));
    const forward = unit(groundVelocity);
    const left = cross(up, forward);

    const aheadM = (climbMPerS * altitudeM - rangeRateMPerS * rangeM) / norm(groundVelocity);
    const side = Math.sign(dot(minus(sceneCentre, position), left));
    const asideM = side * Math.sqrt(rangeM ** 2 - altitudeM ** 2 - aheadM ** 2);
    point = sum(position, scaled(up, -altitudeM), scaled(forward, aheadM), scaled(left, asideM));
  }
  const { lon, lat } = geodeticOf(point);
  return { lon, lat };
}
