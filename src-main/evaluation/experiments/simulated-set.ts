// A data set of complex chips, since the real ones hold magnitudes alone. It is the same under every seed.
import type { Chip } from '../../imagery/chip.ts';
import { amplitudeOf } from '../../imagery/pixels.ts';
import { simulateChips } from '../../scattering/simulator/demo-data.ts';
import { VEHICLES } from '../../scattering/simulator/vehicles.ts';

/** 8 dB over grass. On grass every chip is named rightly, and nothing can be compared. */
const GROUND = 2.5;

const TRAINING_CHIPS = 48;
const TEST_CHIPS = 100;

const magnitudeOf = (chip: Chip): Chip => ({ ...chip, values: amplitudeOf(chip), imaginary: undefined });

export function simulatedClasses(hasPhase: boolean): { name: string; train: Chip[]; test: Chip[] }[] {
  return VEHICLES.map(({ name }, type) => {
    const [train, test] = [TRAINING_CHIPS, TEST_CHIPS].map((count, role) =>
      simulateChips({ type, count, ground: GROUND, seed: 7919 * (2 * type + role + 1) }).map(({ chip }) =>
        hasPhase ? chip : magnitudeOf(chip),
      ),
    );
    return { name, train, test };
  });
}
