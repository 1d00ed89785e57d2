// Reads a project's unlabelled chips off its chains: new types, more of the labelled ones, and what to label next.
import { greatest, group, median, range, rollup, sort, sum } from 'd3-array';
import { chainsOf } from './chains.ts';
import { CHANCE_COSINE, NEIGHBOURS, NONE, pullsOn, tiesOf, USUAL_TIGHT_COUNT, type Graph } from './graph.ts';

/** Stands for a class in `labels`. */
export const NOT_A_TARGET = -2;

/** The tight neighbours of each chip, from the narrowest groups to the broadest. */
const TIGHT_COUNTS = [2, 3, USUAL_TIGHT_COUNT, 6, 9, 13, 21];

/** With fewer chips to group, aspects lie far apart and a chip's fourth neighbour is often of another type. */
const FEW_CHIPS = 200;

/** Fewer chips are no evidence of a type. */
const MIN_GROUP = 3;

/** A chip in no chain of its own joins the one that pulls hardest, if that pulls at least this much. */
const LEAST_PULL = 0.02;

/** The pull of one tight tie. It takes this much to overrule the model, or to doubt a label. */
const FIRM_PULL = 1;

/** A label is in doubt where its own class has less than this share of another's pull. */
const DOUBTED_SHARE = 0.25;

/** A chain is of a learned class if the model names this share of it so. It names a part of most strangers too. */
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

const hardest = (pulls: Map<number, number>): [number, number] => greatest(pulls, ([, pull]) => pull) ?? [NONE, 0];

function doubtedLabels({ graph, labels }: Question): Proposals['doubted'] {
  const ties = tiesOf(graph);
  return range(labels.length).flatMap((chip) => {
    if (labels[chip] < 0) return [];
    const pulls = pullsOn(chip, graph, ties, labels);
    const [label, pull] = hardest(pulls);
    // Just-labelled chips of a new type lie among unlabelled ones, and that speaks for them.
    const unlabelled = sum(ties.subarray(chip * NEIGHBOURS, (chip + 1) * NEIGHBOURS)) - sum(pulls.values());
    const isDoubted = pull >= FIRM_PULL && pull > unlabelled && (pulls.get(labels[chip]) ?? 0) < DOUBTED_SHARE * pull;
    return isDoubted ? { chip, label } : [];
  });
}

/** The classes that chains grow from. A labelled chip that is no anchor lends its label to its nearest. */
function seedsOf({ graph, labels }: Question, ties: Float32Array, doubted: Proposals['doubted']): Int32Array {
  const seeds = labels.map((label) => (label === NOT_A_TARGET ? NONE : label));
  for (const { chip } of doubted) seeds[chip] = NONE;
  for (let chip = graph.anchorCount; chip < seeds.length; chip++) {
    const nearest = graph.anchors[chip * NEIGHBOURS];
    if (ties[chip * NEIGHBOURS] >= LEAST_PULL && seeds[nearest] === NONE) seeds[nearest] = seeds[chip];
  }
  return seeds;
}

/**
 * What a chain is: the class of a chip in it, else the one that the model names nearly all of it as. It takes several
 * marks to make it no target, since a poor picture of a real one gets that mark too.
 */
function labelOf(chain: number[], seeds: Int32Array, { labels, answers }: Question): number {
  const seeded = chain.find((chip) => seeds[chip] !== NONE);
  if (seeded !== undefined) return seeds[seeded];
  const [answer, votes] = hardest(
    rollup(
      chain,
      (same) => same.length,
      (chip) => answers[chip],
    ),
  );
  if (answer !== NONE && votes >= NAMED_SHARE * chain.length) return answer;
  return chain.filter((chip) => labels[chip] === NOT_A_TARGET).length >= MIN_GROUP ? NOT_A_TARGET : NONE;
}

function groundTest({ cosines, energies }: Graph): (chip: number) => boolean {
  const hasPeer = (chip: number): boolean => cosines[chip * NEIGHBOURS] >= CHANCE_COSINE;
  const targetEnergy = median(energies.filter((_, chip) => hasPeer(chip))) ?? 0;
  return (chip) => !hasPeer(chip) && energies[chip] <= GROUND_SHARE * targetEnergy;
}

export function propose(question: Question): Proposals {
  const { graph, answers, open } = question;
  const isFew = open.filter((chip) => answers[chip] === NONE).length < FEW_CHIPS;
  const breadth = question.breadth ?? TIGHT_COUNTS.indexOf(USUAL_TIGHT_COUNT) + (isFew ? 0 : 1);
  const ties = tiesOf(graph, TIGHT_COUNTS[breadth - 1]);
  const doubted = doubtedLabels(question);
  const seeds = seedsOf(question, ties, doubted);
  const chains = chainsOf(graph, ties, seeds, answers).filter(
    (chain) => chain.length >= MIN_GROUP || chain.some((chip) => seeds[chip] !== NONE),
  );

  // Chains with one label are one group, known by the first of them.
  const chainLabels = chains.map((chain) => labelOf(chain, seeds, question));
  const groupOf = new Int32Array(graph.anchorCount).fill(NONE);
  chains.forEach((chain, index) => {
    const first = chainLabels[index] === NONE ? index : chainLabels.indexOf(chainLabels[index]);
    for (const chip of chain) groupOf[chip] = first;
  });

  const learned = new Set(answers);
  const isGround = groundTest(graph);
  const placed = open.map((chip) => {
    const pulls = pullsOn(chip, graph, ties, groupOf);
    const index = chip < graph.anchorCount && groupOf[chip] !== NONE ? groupOf[chip] : hardest(pulls)[0];
    const pull = pulls.get(index) ?? 0;
    const label = chainLabels[index] ?? NONE;
    const overrules = answers[chip] !== label && (answers[chip] !== NONE || learned.has(label));
    const belongs = pull >= (overrules ? FIRM_PULL : LEAST_PULL);
    const lead = 2 * pull - sum(pulls.values());
    if (isGround(chip) || (belongs && label === NOT_A_TARGET)) return { chip, lead, place: 'ground' as const };
    return { chip, lead, place: belongs ? index : answers[chip] === NONE ? ('loose' as const) : undefined };
  });

  const byPlace = group(
    sort(placed, ({ lead }) => -lead),
    ({ place }) => place,
  );
  const chipsAt = (place: number | 'ground' | 'loose'): number[] => byPlace.get(place)?.map(({ chip }) => chip) ?? [];
  const largestFirst = sort(range(chains.length), (index) => -(byPlace.get(index)?.length ?? 0));
  const unnamed = largestFirst.filter((index) => chainLabels[index] === NONE).map(chipsAt);
  const fresh = unnamed.filter((chips) => chips.length >= MIN_GROUP);
  const loose = [...unnamed.slice(fresh.length).flat(), ...chipsAt('loose')];
  const groups: Proposal[] = [
    ...fresh.map((chips): Proposal => ({ kind: 'new', label: null, chips })),
    { kind: 'loose', label: null, chips: loose },
    { kind: 'ground', label: null, chips: chipsAt('ground') },
    ...largestFirst
      .filter((index) => chainLabels[index] >= 0)
      .map((index): Proposal => ({ kind: 'suggested', label: chainLabels[index], chips: chipsAt(index) })),
  ];

  const contested = placed.filter(({ place, lead }) => typeof place === 'number' && lead < FIRM_PULL);
  const next = [...fresh.map(([typical]) => typical), ...sort(contested, ({ lead }) => lead).map(({ chip }) => chip)];
  return {
    breadth,
    groups: groups.filter(({ chips }) => chips.length > 0),
    doubted,
    next: [...new Set([...next, ...loose])].slice(0, MAX_NEXT),
  };
}
