import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { group, rollup, sort } from 'd3-array';
import pMap from 'p-map';
import type { Geometry, ReadOptions, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import { planImport } from '../../imagery/datasets/plan.ts';
import { readImportItems, type ReadChip } from '../../imagery/read-batch.ts';
import type { TrainingChip } from '../../recognition/recogniser.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { simulatedClasses } from './simulated-set.ts';

export interface TargetClass {
  name: string;
  /** Never empty. Both lists are in an order that depends only on the chips' content. */
  train: TrainingChip[];
  test: Chip[];
  /** Chips of which the analyst says "this is not" this class. */
  negatives?: Chip[];
}

export interface DataSet {
  /** Sorted by name. */
  classes: TargetClass[];
  /** Those that have only test chips. */
  untrained?: TargetClass[];
  /** What was left out of the set, and why. */
  notes: string[];
  rejected: Rejection[];
}

/** The usual folder of each data set, and what its files leave unsaid. */
const SETS = {
  'mstar-soc': {},
  'mstar-depression': { train: { depressionDeg: 17 }, test: { depressionDeg: 30 } },
  'mstar-configuration': {},
  'mstar-scene': {},
  aircraft: {},
  'ship-types': {},
  structures: {},
} satisfies Record<string, Partial<Record<Role, Geometry>>>;
type FolderName = keyof typeof SETS;
export type SetName = FolderName | 'simulated' | 'simulated-magnitude';

type Loader = (options: ReadOptions, onProgress: (fraction: number) => void) => DataSet | Promise<DataSet>;

/** Enough to keep decoding while files are read. */
const OPEN_FILES = 8;

/**
 * Where each set is, given the folder of all sets or that of one. A lone folder serves as whichever of the `wanted`
 * sets it is named after, or else as the first.
 */
function foldersOf(data: string, wanted: SetName[]): [FolderName, string][] {
  if (!existsSync(data)) throw new UserError(`There is no folder ${data}.`);
  const inside = (Object.keys(SETS) as FolderName[]).filter((name) => existsSync(join(data, name)));
  if (inside.length > 0) return inside.map((name) => [name, join(data, name)]);
  const candidates = wanted.filter((name): name is FolderName => name in SETS);
  return [[candidates.find((name) => name === basename(resolve(data))) ?? candidates[0], data]];
}

/** How to load each set that is at hand. The simulated ones always are. */
export function locateSets(data: string | undefined, wanted: SetName[]): Map<SetName, Loader> {
  const folders = data === undefined ? [] : foldersOf(data, wanted);
  return new Map<SetName, Loader>([
    ...folders.map(([name, folder]): [SetName, Loader] => [name, (...rest) => loadSet(name, folder, ...rest)]),
    ['simulated', () => ({ classes: simulatedClasses(true), notes: [], rejected: [] })],
    ['simulated-magnitude', () => ({ classes: simulatedClasses(false), notes: [], rejected: [] })],
  ]);
}

export async function loadSet(
  name: FolderName,
  folder: string,
  options: ReadOptions,
  onProgress: (fraction: number) => void,
): Promise<DataSet> {
  const { items, rejected } = await planImport([folder]);
  const placed = items.filter(({ label, objects, role }) => role && (label ?? objects));
  const stated: Partial<Record<Role, Geometry>> = SETS[name];

  let done = 0;
  const read = await pMap(
    placed,
    (item) => {
      if (done++ % 100 === 0) onProgress(done / placed.length);
      const geometry = { ...options.geometry, ...stated[item.role!] };
      return readImportItems({ items: [item], options: { ...options, geometry } });
    },
    { concurrency: OPEN_FILES },
  );
  const entries: (ReadChip & { role?: Role })[] = [];
  for (const file of read.flat()) {
    if ('reason' in file) rejected.push(file);
    else entries.push(...file.chips.map((chip) => ({ ...chip, role: file.role })));
  }

  // A duplicate counts once, as a training chip if any copy is one, so that no score comes from a chip trained on.
  const distinct = rollup(
    entries,
    (copies) => copies.find(({ role }) => role === 'train') ?? copies[0],
    ({ hash }) => hash,
  );
  const byLabel = group(
    sort(distinct.values(), ({ hash }) => hash),
    ({ label }) => label!,
  );
  const all = sort(byLabel, ([label]) => label).map(([label, members]): TargetClass => {
    const chipsFor = (wanted: Role): Chip[] => members.filter(({ role }) => role === wanted).map(({ chip }) => chip);
    return { name: label, train: chipsFor('train'), test: chipsFor('test') };
  });
  const classes = all.filter(({ train }) => train.length > 0);
  if (!classes.some(({ test }) => test.length > 0)) {
    const cause = rejected.length > 0 ? ` ${rejected[0].path}: ${rejected[0].reason}` : '';
    throw new UserError(`${folder} needs chips of one class in both train/CLASS/ and test/CLASS/.${cause}`);
  }

  const leftOut = [
    items.length > placed.length && `${counted(items.length - placed.length, 'file')} with no class or no role`,
    entries.length > distinct.size && counted(entries.length - distinct.size, 'duplicate chip'),
  ];
  const untrained = all.filter(({ train }) => train.length === 0);
  return { classes, untrained, notes: leftOut.filter(Boolean).map((what) => `Left out: ${what}.`), rejected };
}
