import { range } from 'd3-array';
import type { ReadOptions, Rejection, Settings } from '../../../src-preload/terms.ts';
import { UserError } from '../../errors.ts';
import { completeSettings, methodNamed } from '../../recognition/methods.ts';
import { Archive, type Shelf } from './archive.ts';
import { loadSet, locateSets, type DataSet, type SetName, type TargetClass } from './data-sets.ts';
import { Laboratory } from './laboratory.ts';
import { summarise } from './metrics.ts';
import { protocolNames, protocols, spelling, type Protocol } from './protocols.ts';
import type { Readings, Trial } from './trials.ts';

export interface ExperimentRequest {
  protocols: string[];
  /** The folder of all data sets, or of one. */
  data: string;
  method: string;
  settings?: Settings;
  /** Seeds 1 to this are run. */
  seeds: number;
  read?: ReadOptions;
  /** Nothing that an earlier run measured or trained is used. */
  fresh?: boolean;
}

/** One reading over all seeds. Null means not measured. */
export interface Row {
  name: string;
  mean: number | null;
  spread: number | null;
  paper?: number;
}

export interface ExperimentResult {
  protocol: string;
  summary: string;
  method: string;
  settings: Settings;
  seeds: number;
  steps: Row[];
  figures: Row[];
  /** Where the rows' `paper` values come from. */
  paper?: string;
  notes: string[];
}

export interface Experiments {
  results: ExperimentResult[];
  /** Protocols whose data is not there. */
  skipped: string[];
  rejected: Rejection[];
}

interface Prepared {
  name: string;
  classes: TargetClass[][];
  notes: string[];
  published: Protocol['published'];
}

/** The classes in the given order, or nothing if they are not exactly those that it names. */
function inOrder(classes: TargetClass[], order: string[]): TargetClass[] | undefined {
  const ordered = order.flatMap((name) => classes.find((target) => spelling(target.name) === spelling(name)) ?? []);
  return ordered.length === order.length && ordered.length === classes.length ? ordered : undefined;
}

function prepare(name: string, sets: Map<SetName, DataSet>): Prepared {
  let { published } = protocols[name];
  const notes: string[] = [];
  const classes = protocols[name].inputs.map(({ set, order }) => {
    const { classes = [], notes: setNotes = [] } = sets.get(set) ?? {};
    notes.push(...setNotes);
    const ordered = order ? inOrder(classes, order) : classes;
    if (ordered) return ordered;
    notes.push(`These are not the classes of ${set}, so they are taken in sorted order and no paper’s figure applies.`);
    published = undefined;
    return classes;
  });
  return { name, classes, notes, published };
}

function rowsOf(runs: Readings[], paper: (name: string, index: number) => number | undefined): Row[] {
  return runs[0].map(([name], index) => ({
    name,
    ...summarise(runs.map((run) => run[index][1])),
    paper: paper(name, index),
  }));
}

export async function runExperiments(
  request: ExperimentRequest,
  shelf: Shelf,
  report: (stage: string, fraction?: number) => void,
): Promise<Experiments> {
  const { data, method, seeds } = request;
  const settings = completeSettings(method, request.settings);
  const names = protocolNames(request.protocols);
  const setsOf = (some: string[]): SetName[] => some.flatMap((name) => protocols[name].inputs.map(({ set }) => set));
  const folders = locateSets(data, setsOf(names));

  const missing = (name: string): SetName | undefined =>
    protocols[name].inputs.find(({ set, optional }) => !optional && !folders.has(set))?.set;
  const runnable = names.filter((name) => !missing(name));
  const skipped = names
    .filter(missing)
    .map((name) => `${name} needs the data set ${missing(name)}, which is not in ${data}.`);
  if (runnable.length === 0) throw new UserError(skipped.join('\n'));

  const sets = new Map<SetName, DataSet>();
  for (const [set, folder] of folders) {
    if (!setsOf(runnable).includes(set)) continue;
    sets.set(set, await loadSet(set, folder, request.read ?? {}, (fraction) => report(`Reading ${set}`, fraction)));
  }
  const prepared = runnable.map((name) => prepare(name, sets));

  const archive = new Archive(shelf, request.fresh);
  if (methodNamed(method).usesScattering) {
    for (const { train, test } of [...sets.values()].flatMap(({ classes }) => classes)) {
      for (const chips of [train, test]) archive.attachMaps(chips);
    }
  }

  const recogniser = await methodNamed(method).load();
  const trials = prepared.map((): Trial[] => []);
  for (const seed of range(1, seeds + 1)) {
    using lab = new Laboratory(recogniser, settings, seed, methodNamed(method).hasHeads?.(settings));
    for (const [index, { name, classes }] of prepared.entries()) {
      report(`Seed ${seed} of ${seeds}`, index / prepared.length);
      // Progress leaves the process only while the event loop turns.
      await new Promise(setImmediate);
      const run = (): Promise<Trial> =>
        lab.run(
          () => protocols[name].run(lab, ...classes),
          async (classes) => (await archive.extractor({ method, settings, seed, classes })).extractor,
        );
      trials[index].push(await archive.trial({ name, method, settings, seed }, classes, run));
    }
  }

  const results = prepared.map(({ name, notes, published }, index): ExperimentResult => {
    const steps = trials[index].map((trial) => trial.steps ?? []);
    const figures = trials[index].map((trial) => trial.figures);
    return {
      protocol: name,
      summary: protocols[name].summary,
      method,
      settings,
      seeds,
      steps: rowsOf(steps, (_, step) => published?.steps?.[step]),
      figures: rowsOf(figures, (figure) => published?.figures[figure]),
      paper: published?.source,
      notes,
    };
  });
  return { results, skipped, rejected: [...sets.values()].flatMap(({ rejected }) => rejected) };
}
