// Joins anchors into chains. Two stretches of one chain meet end to end: few of their chips are neighbours, and those
// are tightly tied. Two types run side by side: many of their chips are neighbours, and hardly any are tied.
import { range } from 'd3-array';
import { NEIGHBOURS, NONE, type Graph } from './graph.ts';

/** A border counts as this many untied pairs longer than it is, so that one stray tie does not join two types. */
const DOUBT_PAIRS = 100;

/** A tight tie that goes both ways is twice this strong, where the border holds no other pair. */
const LEAST_STRENGTH = 0.01;

/** Where the model calls this much more of one chain unknown than of the other, their border counts for less. */
const UNKNOWN_SHARE_GAP = 0.6;
const ACROSS_GAP_WEIGHT = 1 / 4;

interface Border {
  tie: number;
  pairs: number;
}

const strengthOf = ({ tie, pairs }: Border): number => tie / (pairs + DOUBT_PAIRS);

function addBorder(borders: Map<number, Border>[], a: number, b: number, { tie, pairs }: Border): void {
  let border = borders[a].get(b);
  if (!border) borders[b].set(a, (border = { tie: 0, pairs: 0 }));
  borders[a].set(b, border);
  border.tie += tie;
  border.pairs += pairs;
}

/** The anchors of each chain. No chain holds two different `labels`. */
export function chainsOf(graph: Graph, ties: Float32Array, labels: Int32Array, answers: Int32Array): number[][] {
  const chains = range(graph.anchorCount).map((anchor) => [anchor]);
  const chainLabels = labels.slice(0, graph.anchorCount);
  const unknowns = chains.map(([anchor]) => Number(answers[anchor] === NONE));
  const unknownShare = (chain: number): number => unknowns[chain] / chains[chain].length;
  const borders = chains.map(() => new Map<number, Border>());
  for (let at = 0; at < graph.anchorCount * NEIGHBOURS; at++) {
    const other = graph.anchors[at];
    if (other >= 0) addBorder(borders, Math.floor(at / NEIGHBOURS), other, { tie: ties[at], pairs: 1 });
  }

  const partnerOf = (chain: number): number | undefined => {
    let [partner, best]: [number | undefined, number] = [undefined, LEAST_STRENGTH];
    const label = chainLabels[chain];
    borders[chain].forEach((border, other) => {
      const isAcrossGap = Math.abs(unknownShare(chain) - unknownShare(other)) > UNKNOWN_SHARE_GAP;
      const strength = strengthOf(border) * (isAcrossGap ? ACROSS_GAP_WEIGHT : 1);
      if (strength < best || (strength === best && other > partner!)) return;
      if (label === NONE || chainLabels[other] === NONE || chainLabels[other] === label)
        [partner, best] = [other, strength];
    });
    return partner;
  };

  const join = (kept: number, gone: number): void => {
    for (const [other, border] of borders[gone]) {
      borders[other].delete(gone);
      if (other !== kept) addBorder(borders, kept, other, border);
    }
    chains[kept].push(...chains[gone]);
    chains[gone] = [];
    unknowns[kept] += unknowns[gone];
    if (chainLabels[kept] === NONE) chainLabels[kept] = chainLabels[gone];
  };

  // Each round joins the chains that are each other's best partner.
  for (let open = range(chains.length); ;) {
    const partners = new Map(open.map((chain) => [chain, partnerOf(chain)]));
    const pairs = [...partners].filter(([chain, partner]) => chain < partner! && partners.get(partner!) === chain);
    if (pairs.length === 0) return chains.filter((chain) => chain.length > 0);
    for (const [chain, partner] of pairs) join(chain, partner!);
    open = open.filter((chain) => chains[chain].length > 0);
  }
}
