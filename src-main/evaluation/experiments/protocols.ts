import { byGroup, onBothSplits } from './by-group.ts';
import type { SetName, TargetClass } from './data-sets.ts';
import { acrossZoomStep, twoDepressions, twoSensors } from './geometries.ts';
import type { Laboratory } from './laboratory.ts';
import { anyAngle } from './rotation.ts';
import { labelsNeeded, oneSmallClass, withNegatives } from './teaching.ts';
import * as trials from './trials.ts';

/** Figures are matched to readings by their `spelling`. */
export interface Published {
  source: string;
  steps?: number[];
  figures: Record<string, number>;
}

export interface Protocol {
  summary: string;
  /**
   * Each data set that it uses. With an `order`, the classes come in that order; otherwise they are sorted.
   * `withUntrained` also takes the classes that have only test chips.
   */
  inputs: { set: SetName; order?: string[]; optional?: boolean; withUntrained?: boolean }[];
  /** Takes the classes of each input. */
  run(lab: Laboratory, ...classes: TargetClass[][]): Promise<trials.Trial>;
  /** The figures that a study compares, if not all. */
  headlines?: string[];
  published?: Published;
}

const VEHICLES = {
  set: 'mstar-soc',
  order: ['BMP2', 'BTR70', 'T72', 'BTR60', '2S1', 'BRDM2', 'D7', 'T62', 'ZIL131', 'ZSU234'],
} satisfies Protocol['inputs'][0];

const MPFR_VEHICLES = {
  set: 'mstar-soc',
  order: ['2S1', 'BMP2', 'BRDM2', 'BTR60', 'BTR70', 'D7', 'T62', 'T72', 'ZIL131', 'ZSU234'],
} satisfies Protocol['inputs'][0];

const AIRCRAFT = {
  set: 'aircraft',
  order: ['A220', 'A320/321', 'A330', 'ARJ21', 'Boeing737', 'Boeing787'],
} satisfies Protocol['inputs'][0];

/** The MPFR paper defines forgetting on the base classes, but on one data set its figures look like this one. */
export const FORGETTING = 'forgetting, first minus last';
export const FORGETTING_OF_BASE = 'forgetting, on the base classes';
export const LOSS = 'loss of the first class';

const headlines = ['mean', 'last', FORGETTING, FORGETTING_OF_BASE];

/** Table 4 of the dictionary paper, in its order of the classes. */
const PUBLISHED_RECALLS = [100, 100, 100, 99.49, 96.35, 87.59, 99.27, 95.24, 98.91, 99.64];

/** `steps` is from table 3 of the dictionary paper, and `mean` from its text or from those steps. */
function dictionaryProtocol(step: number, steps: number[], mean: number): Protocol {
  return {
    summary: `four vehicles, then six more, ${step} at a time, in the dictionary paper’s order`,
    inputs: [VEHICLES],
    run: (lab, classes) => trials.incremental(lab, trials.staged(classes, step)),
    headlines,
    published: { source: 'table 3 of the dictionary paper', steps, figures: { mean, last: 97.36, [FORGETTING]: 2.51 } },
  };
}

/** The figures are from table 3 of the MPFR paper, which gives none for single steps. */
function mpfrProtocol(step: number, mean: number, forgetting: number): Protocol {
  return {
    ...dictionaryProtocol(step, [], mean),
    summary: `four vehicles, then six more, ${step} at a time, in the MPFR paper’s order`,
    inputs: [MPFR_VEHICLES],
    published: { source: 'table 3 of the MPFR paper', figures: { mean, [FORGETTING]: forgetting } },
  };
}

function onVehicles(summary: string, run: Protocol['run']): Protocol {
  return { summary, inputs: [VEHICLES], run };
}

function onSet(set: SetName, summary: string, run: Protocol['run'] = trials.plain): Protocol {
  return { summary, inputs: [{ set }], run };
}

function onSimulated(set: SetName, kind: string): Protocol {
  return {
    summary: `three simulated vehicles, then two more, 1 at a time, as ${kind} chips`,
    inputs: [{ set }],
    run: (lab, classes) => trials.incremental(lab, trials.staged(classes, 1, trials.shareOf(classes, 3 / 5))),
    headlines,
  };
}

export const protocols: Record<string, Protocol> = {
  A: dictionaryProtocol(1, [99.87, 98.96, 96.62, 97.07, 96.8, 97.07, 97.36], 97.67),
  B: dictionaryProtocol(2, [99.87, 96.62, 96.8, 97.36], 97.66),
  C: dictionaryProtocol(3, [99.87, 97.07, 97.36], 98.1),
  'mpfr-A': mpfrProtocol(1, 89.7, 19.8),
  'mpfr-B': mpfrProtocol(2, 91.5, 16.7),
  'mpfr-C': mpfrProtocol(3, 92, 14.9),
  D: {
    summary: 'four aircraft, then two more, 1 at a time',
    inputs: [AIRCRAFT],
    run: (lab, all) =>
      onBothSplits(all, (classes) =>
        trials.incremental(lab, trials.staged(classes, 1, trials.shareOf(classes, 4 / 6))),
      ),
    headlines: [...headlines, byGroup('mean'), byGroup('last')],
    published: {
      source: 'table 4 of the MPFR paper, on a sister set of seven classes',
      figures: { mean: 92.3, [FORGETTING]: 10.4 },
    },
  },
  E: {
    summary: 'ten vehicles as the base, then six aircraft: 3, 2 and 1 at a time',
    inputs: [VEHICLES, AIRCRAFT],
    run: (lab, vehicles, all) =>
      onBothSplits(all, (aircraft) =>
        trials.incremental(lab, [vehicles, ...trials.staged(aircraft, 2, trials.shareOf(aircraft, 3 / 6))]),
      ),
    headlines: [...headlines, byGroup('mean'), byGroup('last')],
    published: {
      source: 'table 6 of the MPFR paper, with seven aircraft classes of a sister set',
      figures: { mean: 91.2, [FORGETTING_OF_BASE]: 5.8 },
    },
  },
  simulated: onSimulated('simulated', 'complex'),
  'simulated-magnitude': onSimulated('simulated-magnitude', 'magnitude'),
  'per-class': {
    ...onVehicles('the recall of each vehicle after the last step of A', trials.perClass),
    published: {
      source: 'table 4 of the dictionary paper',
      figures: { ...Object.fromEntries(VEHICLES.order.map((name, i) => [name, PUBLISHED_RECALLS[i]])), overall: 97.36 },
    },
  },
  loss: onVehicles(
    'the objective of the first vehicle after the last round, which is no percentage',
    async (lab, all) => ({
      figures: [[LOSS, (await lab.classModelOf(all[0], all)).lossCurve?.at(-1) ?? NaN]],
    }),
  ),
  'few-shot-5': onVehicles('as A, with 5 chips for each added class', (lab, all) => trials.fewShot(lab, all, 5)),
  'few-shot-20': onVehicles('as A, with 20 chips for each added class', (lab, all) => trials.fewShot(lab, all, 20)),
  'small-class-5': onVehicles('four vehicles, then one from 5 chips', (lab, all) => oneSmallClass(lab, all, 5)),
  'small-class-20': onVehicles('four vehicles, then one from 20 chips', (lab, all) => oneSmallClass(lab, all, 20)),
  'labels-needed': onVehicles(
    'how many labels, which are no percentage, bring a class of 5 chips to 95%',
    labelsNeeded,
  ),
  negatives: onVehicles('six vehicles learned, and four unknown of which some chips are marked', withNegatives),
  'ship-types': onSet('ship-types', 'three types of ship in Sentinel-1'),
  structures: onSet('structures', 'five kinds of structure in TerraSAR-X'),
  'mstar-scene': onSet('mstar-scene', 'three vehicles, tested on another site'),
  aircraft: {
    summary: 'six aircraft, on the folders’ split and with look-alikes kept on one side',
    inputs: [AIRCRAFT],
    run: (lab, all) => onBothSplits(all, (classes) => trials.plain(lab, classes)),
  },
  'open-set': onVehicles('six vehicles learned and four unknown', trials.openSet),
  'one-known': onVehicles('one vehicle learned and nine unknown', trials.oneKnown),
  'non-targets': {
    summary: 'the share of chips called unknown, for things that are no vehicle',
    inputs: [VEHICLES, { set: 'aircraft', optional: true }],
    run: trials.nonTargets,
  },
  rotated: onVehicles('test chips turned to any angle, with that stated, and estimated from shadows', anyAngle),
  'off-centre': onVehicles('accuracy on test chips cut off centre', trials.shifted),
  neighbour: onVehicles(`another vehicle ${trials.NEIGHBOUR_DISTANCE} pixels to the side`, trials.besideNeighbour),
  'dark-ground': onVehicles('ground as dark as a shadow, as on an apron', trials.darkGround),
  'uneven-ground': onVehicles('brighter ground to one side, as at the edge of a field', trials.unevenGround),
  depression: onSet('mstar-depression', 'trained at 17° of depression and tested at 30°, with the angles given'),
  'two-depressions': onSet(
    'mstar-depression',
    'as depression, with a fifth of the 30° chips learned too',
    twoDepressions,
  ),
  'two-sensors': onVehicles('half of each class learned from coarser pixels', twoSensors),
  'zoom-step': onVehicles('vehicles enlarged until some of them are zoomed out', acrossZoomStep),
  configuration: onSet('mstar-configuration', 'tested on other configurations of the T72'),
  ground: onVehicles('accuracy with the ground around each target replaced', trials.swappedGround),
  stretch: onVehicles('accuracy on test chips in other contrast stretches', trials.stretched),
  speckle: onVehicles('accuracy on test chips with added speckle', trials.speckled),
  'class-count': onVehicles('accuracy against the number of classes', trials.byClassCount),
  calibration: onVehicles('how far stated confidence is from accuracy', trials.calibration),
};

/** Names that differ only in case and punctuation are one name: BRDM_2 is BRDM2, and A320321 is A320/321. */
export const spelling = (name: string): string => name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
