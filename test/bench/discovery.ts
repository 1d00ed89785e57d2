// How well discovery groups real test chips. Its settings were chosen on training chips, with other sets of strangers.
import { mean, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { bareGround, onOtherGround } from '../../src-main/evaluation/experiments/alterations.ts';
import { loadSet, type TargetClass } from '../../src-main/evaluation/experiments/data-sets.ts';
import type { Chip } from '../../src-main/imagery/chip.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { discover, findSimilar } from '../../src-main/workflows/discovery/discover.ts';
import { takeStep } from '../../src-main/workflows/labels/steps.ts';
import { dataPath } from '../support/data.ts';
import { measureGroups, unwatched } from '../support/discovery.ts';
import { addChips, labelChips, newProject, updateAndApprove } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';

const LAST_THREE = ['T62', 'ZIL131', 'ZSU_23_4'];
const STRANGERS = [LAST_THREE, ['BMP2', 'D7', 'T72'], ['2S1', 'BRDM_2', 'BTR_60']];

const benchmark: Benchmark = async ({ report }) => {
  await using engines = new Engines();
  const load = async (name: 'mstar-soc' | 'aircraft' | 'ship-types' | 'structures') =>
    (await loadSet(name, dataPath(name), {}, () => {})).classes;
  const [vehicles, aircraft] = [await load('mstar-soc'), await load('aircraft')];
  const random = randomLcg(1);
  const percent = (name: string, share: number, goal?: string) => report({ name, value: 100 * share, unit: '%', goal });

  /** A project with a live model of the `known` classes' training chips, and the given chips unlabelled. */
  async function trial(title: string, known: TargetClass[], unlabelled: [type: string, Chip[]][], strangers: string[]) {
    const project = newProject();
    for (const { name, train } of known) addChips(project, name, train, 'train');
    if (known.length > 0) await updateAndApprove(engines.compute, project);
    const typeOf = new Map(
      unlabelled.flatMap(([type, chips]) => addChips(project, null, chips).map((id) => [id, type])),
    );
    const look = (breadth?: number) => discover(engines, project, unwatched, breadth);

    const start = performance.now();
    const first = await look();
    const seconds = (performance.now() - start) / 1000;
    const { groups, purity, found, inLargest } = measureGroups(first.groups, typeOf, strangers);
    percent(`${title}: purity of ${groups} groups`, purity, 'at least 90');
    percent(`${title}: strangers in a group of their type`, found);
    percent(`${title}: strangers in its largest group`, inLargest);
    return { project, typeOf, strangers, look, first, seconds, [Symbol.dispose]: () => project[Symbol.dispose]() };
  }
  type Trial = Awaited<ReturnType<typeof trial>>;

  const tests = (classes: TargetClass[], most: (name: string) => number = () => Infinity) =>
    classes.map(({ name, test }): [string, Chip[]] => [name, test.slice(0, most(name))]);
  const without = (classes: TargetClass[], names: string[]) => classes.filter(({ name }) => !names.includes(name));

  /** The share of the unlabelled chips that have the right label or suggestion, and of the suggestions that are right. */
  async function suggestions({ project, typeOf, look }: Trial) {
    const names = project.classes.names();
    const right = (await look()).groups
      .filter(({ kind }) => kind === 'suggested')
      .flatMap(({ ids, classId }) => ids.map((id) => Number(typeOf.get(id) === names.get(classId!))));
    const open = project.search.ids({ view: 'unlabelled' }).length;
    return { precision: mean(right) ?? 0, settled: 1 - (open - right.filter(Boolean).length) / typeOf.size };
  }

  async function afterLabels(title: string, one: Trial, ids: number[]) {
    for (const id of ids) labelChips(one.project, [id], one.typeOf.get(id)!);
    const { precision, settled } = await suggestions(one);
    percent(`${title}: chips rightly suggested`, settled);
    percent(`${title}: suggestions that are right`, precision);
    ids.forEach(() => takeStep(one.project, 'undo'));
  }

  /** The mean share of a chip's type among the unlabelled chips that are most similar to it. */
  async function similarPurity({ project, typeOf }: Trial, count: number, draws = 20) {
    const shares = [];
    for (const id of shuffler(random)([...typeOf.keys()]).slice(0, draws)) {
      const similar = (await findSimilar(engines, project, unwatched, [id])).filter((other) => typeOf.has(other));
      shares.push(mean(similar.slice(1, count + 1), (other) => Number(typeOf.get(other) === typeOf.get(id))));
    }
    return mean(shares)!;
  }

  for (const set of ['ship-types', 'structures'] as const) {
    const classes = await load(set);
    using one = await trial(
      `${set}, no model`,
      [],
      tests(classes),
      classes.map(({ name }) => name),
    );
    percent(`${set}: of its type, among the 10 most similar to one chip`, await similarPurity(one, 10, 100));
  }

  for (const strangers of STRANGERS) {
    using one = await trial(strangers.join(', '), without(vehicles, strangers), tests(vehicles), strangers);
    if (strangers !== LAST_THREE) continue;
    report({ name: 'Scoring 2,425 chips, and comparing and grouping 4,275', value: one.seconds, unit: 's' });

    percent('Suggestions for the known vehicles that are right', (await suggestions(one)).precision);

    percent('Similar to one chip: of its type, among the first 100 unlabelled', await similarPurity(one, 100));

    const labelled = shuffler(random)(one.project.labels.examples()).slice(0, 50);
    const names = [...one.project.classes.names()];
    for (const { id, classId } of labelled) {
      labelChips(one.project, [id], shuffler(random)(names.filter(([other]) => other !== classId))[0][1]);
    }
    const { doubted } = await one.look();
    const caught = labelled.filter(({ id }) => doubted.some((one) => one.id === id)).length;
    percent('50 wrong labels among 1,850: flagged by their neighbours', caught / labelled.length);
    report({ name: '50 wrong labels among 1,850: right ones flagged', value: doubted.length - caught, unit: 'chips' });
  }

  // Every second training chip is enough for a model, and keeps these trials short.
  const seven = without(vehicles, LAST_THREE).map((one) => ({ ...one, train: one.train.filter((_, i) => i % 2) }));
  const anyChip = () => vehicles[Math.floor(random() * 10)].test[Math.floor(random() * 190)];
  for (const count of [30, 5]) {
    const few = tests(vehicles, (name) => (LAST_THREE.includes(name) ? count : 60));
    const ground = range(40).map(() => bareGround(anyChip(), random));
    using one = await trial(`${count} chips a stranger`, seven, [...few, ['ground', ground]], LAST_THREE);
    const kindOf = new Map(one.first.groups.flatMap(({ kind, ids }) => ids.map((id) => [id, kind])));
    const shareOf = (types: string[], kinds: string[]) =>
      mean(
        [...one.typeOf].filter(([, type]) => types.includes(type)),
        ([id]) => Number(kinds.includes(kindOf.get(id)!)),
      )!;
    percent(`${count} chips a stranger: shown as new or unknown`, shareOf(LAST_THREE, ['new', 'loose']));
    percent(`${count} chips a stranger: bare ground set apart`, shareOf(['ground'], ['ground']));
  }

  const all = vehicles.map(({ name }) => name);
  {
    using one = await trial('No model', [], tests(vehicles), all);
    await afterLabels('No model, 20 labels as advised', one, one.first.next.slice(0, 20));
    await afterLabels('No model, 20 labels at random', one, shuffler(random)([...one.typeOf.keys()]).slice(0, 20));
  }
  {
    const swapped = tests(vehicles).map(([name, chips]): [string, Chip[]] => [
      name,
      chips.map((chip) => onOtherGround(chip, anyChip(), random)),
    ]);
    (await trial('No model, on swapped ground', [], swapped, all))[Symbol.dispose]();
  }
  const planes = aircraft.slice(-2).map(({ name }) => name);
  using one = await trial('Two aircraft', without(aircraft, planes), tests(aircraft), planes);
  const asGround = one.first.groups.find(({ kind }) => kind === 'ground')?.ids.length ?? 0;
  percent('Two aircraft: chips taken for bare ground', asGround / one.typeOf.size);
  percent('Two aircraft: suggestions that are right', (await suggestions(one)).precision);
  const broad = measureGroups((await one.look(7)).groups, one.typeOf, planes);
  percent(`Two aircraft, at the broadest: purity of ${broad.groups} groups`, broad.purity);
};

export default benchmark;
