// What a target would look like if it turned on the spot. Its returns turn with it. Its shadow still falls away from
// the radar, so it takes the width and the slant of the turned footprint.
import { radians } from '../../../src-preload/shared/geometry.ts';
import { placeOf, valueAt, type Field } from './field.ts';
import type { Window } from './window.ts';

/** The footprint is made of the returns above this value, within this many pixels of the centre. */
const FOOTPRINT_VALUE = 0.5;
const FOOTPRINT_REACH = 24;

/** Added to its variance along each axis, in square pixels, so that no footprint is a line. */
const FOOTPRINT_VARIANCE = 4;

/** The second moments of the target's footprint. */
function footprintOf(field: Field): Record<'xx' | 'xy' | 'yy', number> {
  let [xx, xy, yy, mass] = [0, 0, 0, Number.EPSILON];
  for (let y = -FOOTPRINT_REACH; y <= FOOTPRINT_REACH; y += 2) {
    for (let x = -FOOTPRINT_REACH; x <= FOOTPRINT_REACH; x += 2) {
      const weight = Math.min(Math.max(field[placeOf(x, y)] - FOOTPRINT_VALUE, 0), 1);
      xx += weight * x * x;
      xy += weight * x * y;
      yy += weight * y * y;
      mass += weight;
    }
  }
  return { xx: xx / mass + FOOTPRINT_VARIANCE, xy: xy / mass, yy: yy / mass + FOOTPRINT_VARIANCE };
}

/** [window samples], of unit length. */
export function turned(field: Field, degrees: number, window: Window): Float32Array {
  const [cos, sin] = [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
  const { xx, xy, yy } = footprintOf(field);
  const turnedXx = cos ** 2 * xx + 2 * cos * sin * xy + sin ** 2 * yy;
  const turnedXy = cos * sin * (yy - xx) + (cos ** 2 - sin ** 2) * xy;
  const narrowing = Math.sqrt(xx / turnedXx);
  const slant = (narrowing * xy) / xx - turnedXy / turnedXx;

  const samples = new Float32Array(window.size);
  let energy = 0;
  window.points.forEach(({ x, y }, i) => {
    const returns = Math.max(valueAt(field, cos * x - sin * y, sin * x + cos * y), 0);
    const shadow = Math.min(valueAt(field, narrowing * x, y + slant * x), 0);
    samples[i] = returns + shadow;
    energy += samples[i] ** 2;
  });
  const gain = energy && 1 / Math.sqrt(energy);
  for (let i = 0; i < samples.length; i++) samples[i] *= gain;
  return samples;
}
