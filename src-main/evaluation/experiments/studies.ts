// The papers' tables and figures. Each study runs a few protocols under several variants of one method.
import type { Settings } from '../../../src-preload/shared/terms.ts';
import { FORGETTING, FORGETTING_OF_BASE, LOSS, protocols, type Published } from './protocols.ts';
import type { RivalName } from './rivals.ts';

export interface Variant {
  label: string;
  settings?: Settings;
  /** Another classifier over the method's frozen features. */
  rival?: RivalName;
  /** For each of the study's protocols, in their order. */
  published?: (Published | undefined)[];
}

export interface Study {
  summary: string;
  method: string;
  protocols: string[];
  variants: Variant[];
}

const asPublished = (names: string[]): Variant['published'] => names.map((name) => protocols[name].published);

/** A row of one of the MPFR paper's tables. */
type Scores = [mean: number, forgetting: number];

const fromMpfr = (table: number, [mean, forgetting]: Scores): Published => ({
  source: `table ${table} of the MPFR paper`,
  figures: { mean, [table === 6 ? FORGETTING_OF_BASE : FORGETTING]: forgetting },
});

function dictionaryTable(summary: string, names: string[]): Study {
  const variants = [
    { label: 'dictionary, on the pixels as stored', settings: { squareRoot: false }, published: asPublished(names) },
    { label: 'dictionary' },
  ];
  return { summary, method: 'dictionary', protocols: names, variants };
}

function roundsVariant(rounds: number): Variant {
  const loss = { 30: 66.07, 60: 65.79 }[rounds];
  const published = loss ? { source: 'section 4.3.1 of the dictionary paper', figures: { [LOSS]: loss } } : undefined;
  return { label: `${rounds} rounds`, settings: { rounds }, published: [undefined, published] };
}

function weightsVariant(lambda1: number, lambda2: number): Variant {
  return { label: `λ1 = ${lambda1}, λ2 = ${lambda2}`, settings: { lambda1, lambda2 } };
}

function rivalsTable(table: number, names: string[], simpleCil: Scores[], fetril: Scores[]): Study {
  const published = (rows: Scores[]): Published[] =>
    rows.map((scores, i) => ({ ...protocols[names[i]].published!, figures: fromMpfr(table, scores).figures }));
  const variants: Variant[] = [
    { label: 'SimpleCIL', rival: 'simplecil', published: published(simpleCil) },
    { label: 'FeTrIL', rival: 'fetril', published: published(fetril) },
    { label: 'MPFR', published: asPublished(names) },
    { label: 'joint training, linear', rival: 'joint' },
  ];
  return {
    summary: 'MPFR beside its rivals, over the same frozen features',
    method: 'mpfr',
    protocols: names,
    variants,
  };
}

function ablation(table: number, summary: string, rows: [label: string, Settings, Scores?][]): Study {
  const variants = rows.map(([label, settings, scores]) => ({
    label,
    settings,
    published: [scores && fromMpfr(table, scores)],
  }));
  return { summary, method: 'mpfr', protocols: ['mpfr-A'], variants };
}

const PLAIN = { stem: 'plain', loss: 'cross-entropy' };

export const studies: Record<string, Study> = {
  'dictionary-table-3': dictionaryTable('accuracy after each step', ['A', 'B', 'C']),
  'dictionary-table-4': dictionaryTable('the recall of each class', ['per-class']),
  'dictionary-rounds': {
    summary: 'the number of rounds (section 4.3.1)',
    method: 'dictionary',
    protocols: ['A', 'loss'],
    variants: [5, 10, 15, 30, 45, 60].map(roundsVariant),
  },
  'dictionary-atoms': {
    summary: 'the number of atoms (section 4.3.2)',
    method: 'dictionary',
    protocols: ['A'],
    variants: [30, 40, 50, 60, 70, 80].map((atoms) => ({ label: `${atoms} atoms`, settings: { atoms } })),
  },
  'dictionary-weights': {
    summary: 'the weights of sparsity and divergence (section 4.3.3)',
    method: 'dictionary',
    protocols: ['A'],
    variants: [
      { label: 'no divergence in learning or scoring', settings: { lambda2: 0, gamma: 0.0001 } },
      ...[0, 0.01, 0.02, 0.1].map((lambda2) => weightsVariant(0.1, lambda2)),
      ...[0.01, 0.3].map((lambda1) => weightsVariant(lambda1, 0.01)),
    ],
  },
  'mpfr-table-3': rivalsTable(
    3,
    ['mpfr-A', 'mpfr-B', 'mpfr-C'],
    [
      [85, 24.7],
      [88, 19.2],
      [88, 17.5],
    ],
    [
      [83.4, 25.3],
      [86.8, 21.4],
      [87.3, 19.6],
    ],
  ),
  'mpfr-table-4': rivalsTable(4, ['D'], [[88, 17.8]], [[88.3, 17.6]]),
  'mpfr-table-6': rivalsTable(6, ['E'], [[82.6, 14.3]], [[83.1, 13.8]]),
  'mpfr-table-7': ablation(7, 'the scattering map, the stem, attention and the loss', [
    ['amplitude alone', { ...PLAIN, scattering: 'off' }, [76.9, 67.3]],
    ['with the scattering map', { ...PLAIN, scattering: 'on' }, [80.1, 58.4]],
    ['with the multi-scale stem', { ...PLAIN, scattering: 'on', stem: 'multi-scale' }, [82.3, 49.2]],
    ['with attention', { scattering: 'on', loss: 'cross-entropy' }, [85.6, 32.7]],
    ['with the joint loss', { scattering: 'on' }, [89.7, 19.8]],
  ]),
  'mpfr-table-8': ablation(8, 'the number of prototypes', [
    ['1 prototype', { prototypes: 1 }, [83.9, 35.6]],
    ['5 prototypes', { prototypes: 5 }, [87.3, 24.8]],
    ['10 prototypes', { prototypes: 10 }, [89.7, 19.8]],
    ['15 prototypes', { prototypes: 15 }, [89.5, 20]],
    ['20 prototypes', { prototypes: 20 }, [89.1, 20.3]],
    ['the preset’s number', {}],
  ]),
  'mpfr-table-9': ablation(9, 'the backbone; the ViTs need pretrained weights, and are left out', [
    ['the preset’s backbone', {}],
    ['ResNet-18', { backbone: 'resnet-18' }, [89.7, 19.8]],
    ['ResNet-50', { backbone: 'resnet-50' }, [90.5, 18.9]],
    ['VGG-16', { backbone: 'vgg-16' }, [88.9, 20.5]],
  ]),
  'mpfr-scattering': {
    summary: 'the scattering map on simulated chips, with and without their phase',
    method: 'mpfr',
    protocols: ['simulated', 'simulated-magnitude'],
    variants: [
      { label: 'plain network, amplitude alone', settings: { ...PLAIN, scattering: 'off' } },
      { label: 'plain network, with the map', settings: { ...PLAIN, scattering: 'on' } },
      { label: 'MPFR, amplitude alone', settings: { scattering: 'off' } },
      { label: 'MPFR, with the map', settings: { scattering: 'on' } },
    ],
  },
};
