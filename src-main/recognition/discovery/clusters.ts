// Joins anchors into clusters. Two stretches of one type's aspects meet end to end: few of their chips are neighbours,
// and those have high affinity. Two types run side by side: many of their chips are neighbours, with hardly any.
import { range } from 'd3-array';
import { NEIGHBOURS, NONE, type Graph } from './graph.ts';

/** A border counts as this many pairs longer than it is, so that one stray pair does not join two types. */
const DOUBT_PAIRS = 100;

/** An affinity of 1 that goes both ways is twice this strong, where the border holds no other pair. */
const LEAST_STRENGTH = 0.01;

/** Where the model calls this much more of one cluster unknown than of the other, their border counts for less. */
const UNKNOWN_SHARE_GAP = 0.6;
const ACROSS_GAP_WEIGHT = 1 / 4;

interface Border {
  affinity: number;
  pairs: number;
}

export interface Clustering {
  graph: Graph;
  affinities: Float32Array;
  /** No cluster holds two different labels. */
  labels: Int32Array;
  answers: Int32Array;
  /** By descriptor, types shade into one another with no gap to stop at, so a cluster holds at most so many such chips. */
  maxDescribed: number;
}

const strengthOf = ({ affinity, pairs }: Border): number => affinity / (pairs + DOUBT_PAIRS);

function addBorder(borders: Map<number, Border>[], a: number, b: number, { affinity, pairs }: Border): void {
  let border = borders[a].get(b);
  if (!border) borders[b].set(a, (border = { affinity: 0, pairs: 0 }));
  borders[a].set(b, border);
  border.affinity += affinity;
  border.pairs += pairs;
}

/** The anchors of each cluster. */
export function clustersOf({ graph, affinities, labels, answers, maxDescribed }: Clustering): number[][] {
  const clusters = range(graph.anchorCount).map((anchor) => [anchor]);
  const clusterLabels = labels.slice(0, graph.anchorCount);
  const unknowns = clusters.map(([anchor]) => Number(answers[anchor] === NONE));
  const described = clusters.map(([anchor]) => graph.isDescribed[anchor]);
  const unknownShare = (cluster: number): number => unknowns[cluster] / clusters[cluster].length;
  const borders = clusters.map(() => new Map<number, Border>());
  for (let at = 0; at < graph.anchorCount * NEIGHBOURS; at++) {
    const other = graph.anchors[at];
    if (other >= 0) addBorder(borders, Math.floor(at / NEIGHBOURS), other, { affinity: affinities[at], pairs: 1 });
  }

  const partnerOf = (cluster: number): number | undefined => {
    let [partner, best]: [number | undefined, number] = [undefined, LEAST_STRENGTH];
    const label = clusterLabels[cluster];
    borders[cluster].forEach((border, other) => {
      const isAcrossGap = Math.abs(unknownShare(cluster) - unknownShare(other)) > UNKNOWN_SHARE_GAP;
      const strength = strengthOf(border) * (isAcrossGap ? ACROSS_GAP_WEIGHT : 1);
      if (strength < best || (strength === best && other > partner!)) return;
      if (described[cluster] + described[other] > maxDescribed) return;
      if (label === NONE || clusterLabels[other] === NONE || clusterLabels[other] === label)
        [partner, best] = [other, strength];
    });
    return partner;
  };

  const join = (kept: number, gone: number): void => {
    for (const [other, border] of borders[gone]) {
      borders[other].delete(gone);
      if (other !== kept) addBorder(borders, kept, other, border);
    }
    clusters[kept].push(...clusters[gone]);
    clusters[gone] = [];
    unknowns[kept] += unknowns[gone];
    described[kept] += described[gone];
    if (clusterLabels[kept] === NONE) clusterLabels[kept] = clusterLabels[gone];
  };

  // Each round joins the clusters that are each other's best partner.
  for (let open = range(clusters.length); ;) {
    const partners = new Map(open.map((cluster) => [cluster, partnerOf(cluster)]));
    const pairs = [...partners].filter(
      ([cluster, partner]) => cluster < partner! && partners.get(partner!) === cluster,
    );
    if (pairs.length === 0) return clusters.filter((cluster) => cluster.length > 0);
    for (const [cluster, partner] of pairs) join(cluster, partner!);
    open = open.filter((cluster) => clusters[cluster].length > 0);
  }
}
