// What a target would look like if it turned on the spot. Its returns turn with it. Its shadow still falls away from
// the radar, so it takes the width and the slant of the turned footprint.
import { radians } from '../../../src-preload/shared/geometry.ts';
import { valueAt, type Field } from './field.ts';
import { TARGET_VALUE, type Window } from './window.ts';

/** The second moments of the target's returns. Each sample counts as a square, so that no footprint is a line. */
function footprintOf(field: Field, { points, places }: Window): Record<'xx' | 'xy' | 'yy', number> {
  let [xx, xy, yy, count] = [1, 0, 1, 1];
  points.forEach(({ x, y }, i) => {
    if (field[places[i]] <= TARGET_VALUE) return;
    xx += x * x + 1;
    xy += x * y;
    yy += y * y + 1;
    count++;
  });
  return { xx: xx / count, xy: xy / count, yy: yy / count };
}

/** [window samples], of unit length. */
export function turned(field: Field, degrees: number, window: Window): Float32Array {
  const [cos, sin] = [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
  const { xx, xy, yy } = footprintOf(field, window);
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
