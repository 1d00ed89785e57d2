import { expect } from 'vitest';
import { generatedChips } from './generated-chips.ts';

/** Golden scores are of these: targets 0 to 2, bare ground, and target 1 further turned in a larger chip. */
export const PROBES = [
  ...[0, 1, 2, null].flatMap((target) => generatedChips(target, 1, { aspectDeg: 5, seed: 3 })),
  ...generatedChips(1, 1, { seed: 4, side: 96 }),
];

/** Processors round differently. */
export const near = (scores) =>
  scores.map((row) => row.map((one) => (typeof one === 'number' ? expect.closeTo(one, 3) : one)));
