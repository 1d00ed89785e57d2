import { group, range, union } from 'd3-array';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ReadOptions, Rejection, Settings } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import { methodNamed } from '../../recognition/methods.ts';
import { Archive, type Shelf } from './archive.ts';
import type { CustomProtocol } from './custom.ts';
import { locateSets, type DataSet, type SetName, type TargetClass } from './data-sets.ts';
import { Laboratory, type Subject } from './laboratory.ts';
import { summarise } from './metrics.ts';
import { planRuns, type Learner, type Run } from './plan.ts';
import { spelling } from './protocols.ts';
import type { ExperimentResult, Row } from './results.ts';
import type { Readings, Trial } from './trials.ts';

export interface ExperimentRequest {
  /** Of protocols and studies. */
  names: string[];
  /** The folder of all data sets, or of one. */
  data?: string;
  method?: string;
  settings?: Settings;
  /** What the name `custom` stands for. */
  custom?: CustomProtocol;
  /** Seeds 1 to this are run. */
  seeds: number;
  read?: ReadOptions;
  /** Nothing that an earlier run measured or trained is used. */
  fresh?: boolean;
}

export interface Experiments {
  results: ExperimentResult[];
  /** Protocols whose data is not there. */
  skipped: string[];
  rejected: Rejection[];
  /** How many trials an earlier run had finished. */
  reusedTrials: number;
}

/** A run with the classes of each of its data sets, and with one trial for each seed so far. */
interface Prepared extends Run {
  classes: TargetClass[][];
  notes: string[];
  trials: Trial[];
}

const OLDER_NETWORK = 'A network comes from an earlier build of this release. --fresh trains it again.';

/** The classes in the given order, or nothing if they are not exactly those that it names. */
function inOrder(classes: TargetClass[], order: string[]): TargetClass[] | undefined {
  const ordered = order.flatMap((name) => classes.find((target) => spelling(target.name) === spelling(name)) ?? []);
  return ordered.length === order.length && ordered.length === classes.length ? ordered : undefined;
}

function prepare(run: Run, sets: Map<SetName, DataSet>): Prepared {
  let { published } = run;
  const notes: string[] = [];
  const classes = run.definition.inputs.map(({ set, order, withUntrained }) => {
    const { classes = [], untrained = [], notes: setNotes = [] } = sets.get(set) ?? {};
    notes.push(...setNotes);
    if (withUntrained) return [...classes, ...untrained];
    notes.push(...untrained.map(({ name }) => `Left out: ${name}, which has no training chips.`));
    const ordered = order ? inOrder(classes, order) : classes;
    if (ordered) return ordered;
    notes.push(`These are not the classes of ${set}, so they are taken in sorted order and no paper’s figure applies.`);
    published = undefined;
    return classes;
  });
  return { ...run, published, classes, notes, trials: [] };
}

async function subjectOf({ method, rival }: Learner): Promise<Subject> {
  return rival ? (await import('./rivals.ts')).rivalOf(rival) : methodNamed(method).load();
}

/** Gives each of one learner's runs its trial under this seed. */
async function addTrials(runs: Prepared[], seed: number, archive: Archive, onTrial: () => void): Promise<void> {
  const [{ learner }] = runs;
  const notes: string[] = [];
  const trainShared = async (classes: Chip[][]): Promise<unknown> => {
    const { shared, isOlder } = await archive.shared({ ...learner, seed, classes });
    if (isOlder) notes.push(OLDER_NETWORK);
    return shared;
  };
  const { revision } = methodNamed(learner.method);
  using lab = new Laboratory(await subjectOf(learner), { revision, settings: learner.settings, seed }, trainShared);
  for (const [protocol, alike] of group(runs, (run) => run.protocol)) {
    onTrial();
    // Progress leaves the process only while the event loop turns.
    await nextTurn();
    const [{ classes, definition }] = alike;
    const trial = await archive.trial({ protocol, summary: definition.summary, learner, seed }, classes, async () => ({
      ...(await definition.run(lab, ...classes)),
      notes: [...notes],
    }));
    for (const { trials } of alike) trials.push(trial);
  }
}

function rowsOf(runs: Readings[], paper: (name: string, index: number) => number | undefined): Row[] {
  return runs[0].map(([name], index) => {
    const values = runs.map((run) => run[index][1]);
    const measured = values.map((value) => (Number.isNaN(value) ? null : value));
    return { name, ...summarise(values), values: measured, paper: paper(name, index) };
  });
}

function resultOf({
  protocol,
  definition,
  study,
  label,
  learner,
  published,
  notes,
  trials,
}: Prepared): ExperimentResult {
  const steps = trials.map((trial) => trial.steps ?? []);
  const figures = trials.map((trial) => trial.figures);
  const paper = new Map(Object.entries(published?.figures ?? {}).map(([name, value]) => [spelling(name), value]));
  return {
    protocol,
    summary: definition.summary,
    study,
    label,
    ...learner,
    seeds: trials.length,
    steps: rowsOf(steps, (_, step) => published?.steps?.[step]),
    figures: rowsOf(figures, (name) => paper.get(spelling(name))),
    paper: published?.source,
    notes: [...union(notes, ...trials.map((trial) => trial.notes ?? []))],
  };
}

export async function runExperiments(
  request: ExperimentRequest,
  shelf: Shelf,
  report: (stage: string, fraction?: number) => void,
): Promise<Experiments> {
  const { data, seeds } = request;
  const planned = planRuns(request.names, request);
  const setsOf = (runs: Run[]): SetName[] => runs.flatMap(({ definition }) => definition.inputs.map(({ set }) => set));
  const loaders = locateSets(data, setsOf(planned));

  const missing = ({ definition }: Run): SetName | undefined =>
    definition.inputs.find(({ set, optional }) => !optional && !loaders.has(set))?.set;
  const runnable = planned.filter((run) => !missing(run));
  const lack = data === undefined ? 'Give its folder with --data.' : `It is not in ${data}.`;
  const skipped = [
    ...union(
      planned.filter(missing).map((run) => `${run.study ?? run.protocol} needs the data set ${missing(run)}. ${lack}`),
    ),
  ];
  if (runnable.length === 0) throw new UserError(skipped.join('\n'));

  const archive = new Archive(shelf, request.fresh);
  const needsMaps = runnable.some(({ learner }) => methodNamed(learner.method).usesScattering?.(learner.settings));
  const sets = new Map<SetName, DataSet>();
  for (const [name, load] of loaders) {
    if (!setsOf(runnable).includes(name)) continue;
    const set = await load(request.read ?? {}, (fraction) => report(`Reading ${name}`, fraction));
    if (needsMaps)
      for (const chips of set.classes.flatMap(({ train, test }) => [train, test])) archive.attachMaps(chips);
    sets.set(name, set);
  }

  const prepared = runnable.map((run) => prepare(run, sets));
  for (const seed of range(1, seeds + 1)) {
    const progress = (): number => prepared.filter(({ trials }) => trials.length === seed).length / prepared.length;
    for (const runs of group(prepared, ({ learner }) => JSON.stringify(learner)).values()) {
      await addTrials(runs, seed, archive, () => report(`Seed ${seed} of ${seeds}`, progress()));
    }
    archive.releaseShared();
  }
  const rejected = [...sets.values()].flatMap((set) => set.rejected);
  return { results: prepared.map(resultOf), skipped, rejected, reusedTrials: archive.reusedTrials };
}
