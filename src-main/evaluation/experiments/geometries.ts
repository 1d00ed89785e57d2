// Classes that hold several geometries, and classes of like size that are learned at different zooms.
import type { Chip } from '../../imagery/chip.ts';
import { rescaled } from './alterations.ts';
import type { TargetClass } from './data-sets.ts';
import type { Laboratory } from './laboratory.ts';
import { namingReadings, type Trial } from './trials.ts';

/** One test chip in so many is learned. */
const LEARNED_STEP = 5;

/** The second sensor's pixels over the first's, which are taken to be MSTAR's. */
const COARSENING = 2;
const SPACING_M = 0.2;

/** Enlarged so much, about half of the MSTAR vehicles outgrow the field. */
const ENLARGEMENT = 1.5;

export async function twoDepressions(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const mixed = classes.map((target) => ({
    ...target,
    train: [...target.train, ...target.test.filter((_, i) => i % LEARNED_STEP === 0)],
    test: target.test.filter((_, i) => i % LEARNED_STEP !== 0),
  }));
  return { figures: namingReadings(await lab.test(mixed)) };
}

export async function twoSensors(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const spaced = (chip: Chip, metres: number): Chip => ({
    ...chip,
    geometry: { ...chip.geometry, spacingM: { x: metres, y: metres } },
  });
  const fine = (chip: Chip): Chip => spaced(chip, SPACING_M);
  const coarse = (chip: Chip): Chip => spaced(rescaled(chip, COARSENING), COARSENING * SPACING_M);
  const mixed = classes.map((target) => ({
    ...target,
    train: target.train.map((chip, i) => (i % 2 ? coarse : fine)(chip)),
  }));
  return {
    figures: [
      ...namingReadings(await lab.test(mixed, mixed, fine), 'fine'),
      ...namingReadings(await lab.test(mixed, mixed, coarse), 'coarse'),
    ],
  };
}

export async function acrossZoomStep(lab: Laboratory, classes: TargetClass[]): Promise<Trial> {
  const enlarged = (chip: Chip): Chip => rescaled(chip, 1 / ENLARGEMENT);
  const large = classes.map((target) => ({ ...target, train: target.train.map(enlarged) }));
  return { figures: namingReadings(await lab.test(large, large, enlarged)) };
}
