// Speckled 8-bit chips of invented targets, for tests that must run without real data.
import { randomExponential, randomLcg, randomUniform } from 'd3-random';
import type { Chip } from '../../src-main/imagery/chip.ts';

/** Names for targets 0 to 5. Any other whole number is a target too. */
export const TARGET_NAMES = ['Anvil', 'Barge', 'Crane', 'Dozer', 'Engine', 'Ferry'];

const GROUND_AMPLITUDE = 14;
const SPOT_SIGMA = 1.6;

/** Bright spots in pixels from the centre. They come in mirrored pairs, as a vehicle's do. */
function spotsOf(target: number) {
  const uniform = randomUniform.source(randomLcg(7919 * (target + 1) ** 2));
  return [-14, -7, 0, 7, 14].flatMap((station) => {
    const spot = { along: station + uniform(-4, 4)(), across: uniform(0, 12)(), amplitude: uniform(70, 190)() };
    return [spot, { ...spot, across: -spot.across }];
  });
}

/**
 * `count` different chips of a target, each turned by up to `aspectDeg` either way. Use another `seed` for test chips
 * than for training chips. A `target` of null gives bare ground.
 */
export function generatedChips(target: number | null, count: number, { seed = 1, side = 64, aspectDeg = 25 } = {}) {
  const random = randomLcg(104729 * seed + 1299709 * (target ?? -1));
  const power = randomExponential.source(random)(1);
  const spots = target === null ? [] : spotsOf(target);
  const centre = (side - 1) / 2;

  return Array.from({ length: count }, (): Chip => {
    const aspect = ((2 * random() - 1) * aspectDeg * Math.PI) / 180;
    const values = new Uint8ClampedArray(side * side);
    for (let i = 0; i < values.length; i++) values[i] = GROUND_AMPLITUDE * Math.sqrt(power());
    for (const { along, across, amplitude } of spots) {
      const x = centre + across * Math.cos(aspect) - along * Math.sin(aspect);
      const y = centre + across * Math.sin(aspect) + along * Math.cos(aspect);
      const peak = amplitude * (0.8 + 0.4 * random());
      for (let row = Math.max(Math.round(y) - 5, 0); row < Math.min(y + 5, side); row++) {
        for (let column = Math.max(Math.round(x) - 5, 0); column < Math.min(x + 5, side); column++) {
          values[row * side + column] += peak * Math.exp(-((column - x) ** 2 + (row - y) ** 2) / (2 * SPOT_SIGMA ** 2));
        }
      }
    }
    return { width: side, height: side, values: new Uint8Array(values.buffer), geometry: {} };
  });
}
