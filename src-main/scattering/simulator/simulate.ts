// Simulated complex imagery in the ground plane, with the radar at the bottom: vehicles drawn through the forward model,
// over speckled ground that they shadow.
import { randomLcg, randomNormal } from 'd3-random';
import type { Geometry } from '../../../src-preload/shared/terms.ts';
import type { Chip } from '../../imagery/chip.ts';
import { LIGHT_SPEED_M_PER_S } from '../../imagery/geolocation/earth.ts';
import { TAYLOR_TAPER } from '../band.ts';
import { Frame } from '../frame.ts';
import { draw, emptyField, pointAt, responseOf, type Aperture, type Centre, type Field } from '../model.ts';
import type { Block, Vehicle } from './vehicles.ts';

export interface Placement {
  vehicle: Vehicle;
  /** Its middle, in pixels. */
  x: number;
  y: number;
  /** Clockwise from the top of the image. */
  headingDeg: number;
}

export interface Stage {
  width: number;
  height: number;
  placements: Placement[];
  /** The amplitude of the ground's speckle at a pixel. Grass is 1. */
  ground?: (x: number, y: number) => number;
  seed: number;
}

const SPACING_M = 0.2;
const FREQUENCY_HZ = 9.6e9;

export const SIMULATED_GEOMETRY = {
  scale: 'amplitude',
  spacingM: { x: SPACING_M, y: SPACING_M },
  depressionDeg: 28,
  rangeDirection: 'up',
  plane: 'ground',
} as const satisfies Geometry;

const RADIANS = Math.PI / 180;
const DEPRESSION = SIMULATED_GEOMETRY.depressionDeg * RADIANS;
const BAND = { width: 0.8, taper: TAYLOR_TAPER };
const APERTURE: Aperture = {
  range: BAND,
  cross: BAND,
  carrier: (2 * FREQUENCY_HZ * SPACING_M * Math.cos(DEPRESSION)) / LIGHT_SPEED_M_PER_S,
};

/** Beyond this many pixels, the sidelobes are under the speckle. */
const REACH = 7;

/** What is left in a shadow: the receiver's noise, 14 dB under the grass. */
const SHADOW_AMPLITUDE = 0.2;

/** The diffuse return of plates and tracks, 9 dB over the grass. */
const BODY_AMPLITUDE = 2.8;

/** A wall that is turned further than this from broadside has left its main lobe far behind. */
const FLASH_RADIANS = 5 * RADIANS;

/** No two vehicles of a type are stowed alike: each reflector's amplitude varies by about this share. */
const VARIATION = 0.15;

/** Every vehicle lies within this many pixels of its middle, and its shadow within as many again down range. */
const FOOTPRINT = 28;

/** A vehicle's place in the model's frame, and the cosine and sine of its heading. */
interface Pose {
  row: number;
  column: number;
  cosine: number;
  sine: number;
}

/** The centres that the radar sees of a vehicle from its aspect. */
function visibleCentres({ reflectors }: Vehicle, { row, column, cosine, sine }: Pose, normal: () => number): Centre[] {
  const toRadar = Math.atan2(sine, -cosine);
  return reflectors.flatMap(({ x, y, height, facing, lobe, length, ...reflector }) => {
    const off = Math.atan2(Math.sin(toRadar - facing), Math.cos(toRadar - facing));
    const amplitude = reflector.amplitude * Math.exp(-((off / lobe) ** 2) + VARIATION * normal());
    if (amplitude < SHADOW_AMPLITUDE || (length > 0 && Math.abs(off) > FLASH_RADIANS)) return [];
    // What stands above the ground lays over towards the radar.
    const down = (x * cosine - y * sine - height * Math.tan(DEPRESSION)) / SPACING_M;
    const place = pointAt(row + down, column - (x * sine + y * cosine) / SPACING_M, REACH);
    const phase = -2 * Math.PI * APERTURE.carrier * down;
    const line = length > 0 && { length: length / SPACING_M, flash: APERTURE.carrier * Math.tan(off) };
    return [{ ...place, ...line, real: amplitude * Math.cos(phase), imaginary: amplitude * Math.sin(phase) }];
  });
}

/**
 * How a block changes the ground's level at a place, in the vehicle's own metres. Towards the radar its own rough surface
 * lays over the ground, and behind that it casts a shadow.
 */
function coverBy(
  { x, length, width, top }: Block,
  forward: number,
  right: number,
  { cosine, sine }: Pose,
): 'body' | 'shadow' | undefined {
  const a = (forward - x - length / 2) / cosine;
  const b = (forward - x + length / 2) / cosine;
  const c = (-right - width / 2) / sine;
  const d = (-right + width / 2) / sine;
  // The stretch of the way to the radar that passes under the block.
  const enters = Math.max(Math.min(a, b), Math.min(c, d));
  const leaves = Math.min(Math.max(a, b), Math.max(c, d));
  const layover = top * Math.tan(DEPRESSION);
  if (!(enters <= leaves) || leaves < -layover) return undefined;
  if (enters <= -layover || leaves <= 0) return 'body';
  return enters <= top / Math.tan(DEPRESSION) ? 'shadow' : undefined;
}

function coverGround(levels: Float32Array, { rows, columns }: Field, { blocks }: Vehicle, pose: Pose): void {
  const [top, left] = [pose.row, pose.column].map((middle) => Math.max(Math.round(middle) - FOOTPRINT, 0));
  const [bottom, right] = [Math.min(pose.row + 2 * FOOTPRINT, rows), Math.min(pose.column + FOOTPRINT, columns)];
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const down = (row - pose.row) * SPACING_M;
      const across = (pose.column - column) * SPACING_M;
      const forward = down * pose.cosine + across * pose.sine;
      const toRight = across * pose.cosine - down * pose.sine;
      for (const block of blocks) {
        const cover = coverBy(block, forward, toRight, pose);
        if (cover) levels[row * columns + column] = cover === 'body' ? BODY_AMPLITUDE : SHADOW_AMPLITUDE;
        if (cover === 'body') break;
      }
    }
  }
}

/** Fills one part of a field with white noise of the given levels, as the radar would image it. */
function addSpeckle(part: Float64Array, levels: Float32Array, columns: number, normal: () => number): void {
  const response = responseOf(BAND, REACH);
  const gain = Math.SQRT1_2 / Math.hypot(...response) ** 2;
  for (let i = 0; i < part.length; i++) part[i] = gain * levels[i] * normal();
  // The image wraps round, so that its edges are speckled like the rest.
  for (const step of [1, columns]) {
    const margin = REACH * step;
    const padded = new Float64Array(part.length + 2 * margin);
    padded.set(part.subarray(-margin));
    padded.set(part, margin);
    padded.set(part.subarray(0, margin), margin + part.length);
    for (let i = 0; i < part.length; i++) {
      let sum = 0;
      for (let tap = 0; tap < response.length; tap++) sum += response[tap] * padded[i + tap * step];
      part[i] = sum;
    }
  }
}

export function simulate({ width, height, placements, ground, seed }: Stage): Chip & { imaginary: Float32Array } {
  const normal = randomNormal.source(randomLcg(seed))();
  const field = emptyField(height, width);
  const poses = placements.map(({ x, y, headingDeg }) => ({
    row: height - 1 - y,
    column: width - 1 - x,
    cosine: Math.cos(headingDeg * RADIANS),
    sine: Math.sin(headingDeg * RADIANS),
  }));

  const levels = new Float32Array(width * height).fill(1);
  if (ground)
    for (let i = 0; i < levels.length; i++) levels[levels.length - 1 - i] = ground(i % width, Math.floor(i / width));
  placements.forEach(({ vehicle }, i) => coverGround(levels, field, vehicle, poses[i]));
  addSpeckle(field.real, levels, width, normal);
  addSpeckle(field.imaginary, levels, width, normal);
  placements.forEach(({ vehicle }, i) => draw(field, visibleCentres(vehicle, poses[i], normal), APERTURE));

  const pixels = new Frame(width, height, SIMULATED_GEOMETRY).pixelsOf(field);
  return { ...pixels, geometry: SIMULATED_GEOMETRY, radar: { centreFrequencyHz: FREQUENCY_HZ } };
}
