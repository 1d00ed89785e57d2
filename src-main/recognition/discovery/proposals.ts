// Reads a project's unlabelled chips off its clusters: new types, more of the labelled ones, and what to label next.
import { greatest, group, median, range, rollup, sort, sum } from 'd3-array';
import { clustersOf } from './clusters.ts';
import { CHANCE_COSINE, NEIGHBOURS, NONE, votesFor, affinitiesOf, USUAL_TIGHT_COUNT, type Graph } from './graph.ts';

/** Stands for a class in `labels`. */
export const NOT_A_TARGET = -2;

/** The tight neighbours of each chip, from the narrowest groups to the broadest. */
const TIGHT_COUNTS = [2, 3, USUAL_TIGHT_COUNT, 6, 9, 13, 21];

/** For each of those, a cluster may hold so many chips whose neighbours were found by descriptor. */
const DESCRIBED_PER_TIGHT = 6;

/** With fewer chips to group, aspects lie far apart and a chip's fourth neighbour is often of another type. */
const FEW_CHIPS = 200;

/** Fewer chips are no evidence of a type. */
const MIN_GROUP = 3;

/** A chip in no cluster of its own joins the one with the most votes, if that has at least this many. */
const LEAST_VOTE = 0.02;

/** The vote of one neighbour of affinity 1. It takes this much to overrule the model, or to doubt a label. */
const FIRM_VOTE = 1;

/** A label is in doubt where its own class has less than this share of another's vote. */
const DOUBTED_SHARE = 0.25;

/** A cluster is of a learned class if the model names this share of it so. It names a part of most unknown classes too. */
const NAMED_SHARE = 0.8;

/** Bare ground has less than this share of a target's energy. */
const GROUND_SHARE = 0.5;

const MAX_NEXT = 50;

export interface Question {
  graph: Graph;
  /** For each chip: its class, `NOT_A_TARGET` or `NONE`; and the class that the live model names, or `NONE`. */
  labels: Int32Array;
  answers: Int32Array;
  /** The chips that wait for a label. */
  open: number[];
  /** From 1 to 7. */
  breadth?: number;
}

export interface Proposal {
  /** `loose` chips are unknown, and like no group. */
  kind: 'new' | 'suggested' | 'ground' | 'loose';
  /** For `suggested`. */
  label: number | null;
  /** The most typical first. */
  chips: number[];
}

export interface Proposals {
  breadth: number;
  groups: Proposal[];
  /** Labelled chips whose neighbours carry another label. Unlike the model, they are not swayed by the chip itself. */
  doubted: { chip: number; label: number }[];
  /** The chips whose labels would settle the most, best first. */
  next: number[];
}

const mostVoted = (votes: Map<number, number>): [number, number] => greatest(votes, ([, vote]) => vote) ?? [NONE, 0];

function doubtedLabels({ graph, labels }: Question): Proposals['doubted'] {
  const affinities = affinitiesOf(graph);
  return range(labels.length).flatMap((chip) => {
    if (labels[chip] < 0) return [];
    const votes = votesFor(chip, graph, affinities, labels);
    const [label, vote] = mostVoted(votes);
    // Just-labelled chips of a new type lie among unlabelled ones, and that speaks for them.
    const unlabelled = sum(affinities.subarray(chip * NEIGHBOURS, (chip + 1) * NEIGHBOURS)) - sum(votes.values());
    const isDoubted = vote >= FIRM_VOTE && vote > unlabelled && (votes.get(labels[chip]) ?? 0) < DOUBTED_SHARE * vote;
    return isDoubted ? { chip, label } : [];
  });
}

/** The classes that clusters grow from. A labelled chip that is no anchor lends its label to its nearest. */
function seedsOf({ graph, labels }: Question, affinities: Float32Array, doubted: Proposals['doubted']): Int32Array {
  const seeds = labels.map((label) => (label === NOT_A_TARGET ? NONE : label));
  for (const { chip } of doubted) seeds[chip] = NONE;
  for (let chip = graph.anchorCount; chip < seeds.length; chip++) {
    const nearest = graph.anchors[chip * NEIGHBOURS];
    if (affinities[chip * NEIGHBOURS] >= LEAST_VOTE && seeds[nearest] === NONE) seeds[nearest] = seeds[chip];
  }
  return seeds;
}

/**
 * What a cluster is: the class of a chip in it, else the one that the model names nearly all of it as. It takes several
 * marks to make it no target, since a poor picture of a real one gets that mark too.
 */
function labelOf(cluster: number[], seeds: Int32Array, { labels, answers }: Question): number {
  const seeded = cluster.find((chip) => seeds[chip] !== NONE);
  if (seeded !== undefined) return seeds[seeded];
  const [answer, votes] = mostVoted(
    rollup(
      cluster,
      (same) => same.length,
      (chip) => answers[chip],
    ),
  );
  if (answer !== NONE && votes >= NAMED_SHARE * cluster.length) return answer;
  return cluster.filter((chip) => labels[chip] === NOT_A_TARGET).length >= MIN_GROUP ? NOT_A_TARGET : NONE;
}

function groundTest({ viewCosines, energies }: Graph): (chip: number) => boolean {
  const hasPeer = (chip: number): boolean => viewCosines[chip] >= CHANCE_COSINE;
  const targetEnergy = median(energies.filter((_, chip) => hasPeer(chip))) ?? 0;
  return (chip) => !hasPeer(chip) && energies[chip] <= GROUND_SHARE * targetEnergy;
}

export function propose(question: Question): Proposals {
  const { graph, answers, open } = question;
  const isFew = open.filter((chip) => answers[chip] === NONE).length < FEW_CHIPS;
  const breadth = question.breadth ?? TIGHT_COUNTS.indexOf(USUAL_TIGHT_COUNT) + (isFew ? 0 : 1);
  const affinities = affinitiesOf(graph, TIGHT_COUNTS[breadth - 1]);
  const doubted = doubtedLabels(question);
  const seeds = seedsOf(question, affinities, doubted);
  const clusters = clustersOf({
    graph,
    affinities,
    labels: seeds,
    answers,
    maxDescribed: DESCRIBED_PER_TIGHT * TIGHT_COUNTS[breadth - 1],
  }).filter((cluster) => cluster.length >= MIN_GROUP || cluster.some((chip) => seeds[chip] !== NONE));

  // Clusters with one label are one group, known by the first of them.
  const clusterLabels = clusters.map((cluster) => labelOf(cluster, seeds, question));
  const groupOf = new Int32Array(graph.anchorCount).fill(NONE);
  clusters.forEach((cluster, index) => {
    const first = clusterLabels[index] === NONE ? index : clusterLabels.indexOf(clusterLabels[index]);
    for (const chip of cluster) groupOf[chip] = first;
  });

  const learned = new Set(answers);
  const isGround = groundTest(graph);
  const placed = open.map((chip) => {
    const votes = votesFor(chip, graph, affinities, groupOf);
    const index = chip < graph.anchorCount && groupOf[chip] !== NONE ? groupOf[chip] : mostVoted(votes)[0];
    const vote = votes.get(index) ?? 0;
    const label = clusterLabels[index] ?? NONE;
    const overrules = answers[chip] !== label && (answers[chip] !== NONE || learned.has(label));
    const belongs = vote >= (overrules ? FIRM_VOTE : LEAST_VOTE);
    const lead = 2 * vote - sum(votes.values());
    if (isGround(chip) || (belongs && label === NOT_A_TARGET)) return { chip, lead, place: 'ground' as const };
    return { chip, lead, place: belongs ? index : answers[chip] === NONE ? ('loose' as const) : undefined };
  });

  const byPlace = group(
    sort(placed, ({ lead }) => -lead),
    ({ place }) => place,
  );
  const chipsAt = (place: number | 'ground' | 'loose'): number[] => byPlace.get(place)?.map(({ chip }) => chip) ?? [];
  const largestFirst = sort(range(clusters.length), (index) => -(byPlace.get(index)?.length ?? 0));
  const unnamed = largestFirst.filter((index) => clusterLabels[index] === NONE).map(chipsAt);
  const fresh = unnamed.filter((chips) => chips.length >= MIN_GROUP);
  const loose = [...unnamed.slice(fresh.length).flat(), ...chipsAt('loose')];
  const groups: Proposal[] = [
    ...fresh.map((chips): Proposal => ({ kind: 'new', label: null, chips })),
    { kind: 'loose', label: null, chips: loose },
    { kind: 'ground', label: null, chips: chipsAt('ground') },
    ...largestFirst
      .filter((index) => clusterLabels[index] >= 0)
      .map((index): Proposal => ({ kind: 'suggested', label: clusterLabels[index], chips: chipsAt(index) })),
  ];

  const contested = placed.filter(({ place, lead }) => typeof place === 'number' && lead < FIRM_VOTE);
  const next = [...fresh.map(([typical]) => typical), ...sort(contested, ({ lead }) => lead).map(({ chip }) => chip)];
  return {
    breadth,
    groups: groups.filter(({ chips }) => chips.length > 0),
    doubted,
    next: [...new Set([...next, ...loose])].slice(0, MAX_NEXT),
  };
}
