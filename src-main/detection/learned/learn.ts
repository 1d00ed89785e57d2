// Learning a detector: its network, its threshold, and the exemplars by which a later one can go on from it.
import { max, mean, range, shuffler, sum } from 'd3-array';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { centreOf, holds } from '../../../src-preload/shared/boxes.ts';
import { averagePrecision, matched, precisionCurve, type OperatingPoint } from '../precision.ts';
import { decode, LEAST_SCORE } from './decode.ts';
import type { Detector, Network, Patch } from './detector.ts';
import { fit, randomFor, type Fitting } from './fit.ts';
import { STRIDE_PX } from './layers.ts';
import { outputsFor } from './network.ts';
import { isKnown, pieceOf } from './patches.ts';
import { Sites } from './sites.ts';

/** They add 4 MB to a model. */
const EXEMPLARS = { count: 240, sidePx: 128 };

/** One exemplar in so many is not rehearsed, and shows what has been forgotten. */
const CHECKED_EVERY = 4;

/** Where scenes are absent, so much of the earlier weights is kept. It halves what is forgotten. */
const KEPT_SHARE = 0.3;

/** The threshold is chosen on this much of the training scenes. */
const THRESHOLD_PIXELS = 24e6;

/** A network is surer of its training scenes than of new ones, so the threshold stays within these. */
const THRESHOLDS = range(30, 51).map((percent) => percent / 100);

/** Thresholds whose F1 is this near the best are as good as it. */
const F1_TOLERANCE = 0.005;

export interface DetectorTraining extends Fitting, Pick<Detector, 'sampling' | 'taught'> {
  patches: Patch[];
  /** The detector to go on from, with only the exemplars of those scenes that are not at hand. */
  earlier?: Network & Pick<Detector, 'exemplars'>;
}

const targetsIn = ({ targets, core }: Patch): number => targets.filter(({ box }) => holds(core, centreOf(box))).length;

function curveOn(network: Network, patches: Patch[]): OperatingPoint[] {
  const matches = patches.flatMap((patch) => {
    const [whole, boxes] = [[0, 0, patch.width, patch.height] as Box, patch.targets.map(({ box }) => box)];
    const found = decode(outputsFor(network, patch), patch.width / STRIDE_PX, whole, LEAST_SCORE);
    return matched(found, boxes).filter(({ box, target }) => {
      const place = centreOf(target === null ? box : boxes[target]);
      return holds(patch.core, place) && (target !== null || isKnown(patch, place));
    });
  });
  return precisionCurve(matches, sum(patches, targetsIn));
}

/** The middle of the thresholds at which precision and recall are best together. */
function thresholdFor(network: Network, patches: Patch[], random: () => number): number {
  let pixels = 0;
  const sample = shuffler(random)([...patches]).filter(({ codes }) => (pixels += codes.length) <= THRESHOLD_PIXELS);
  const curve = curveOn(network, sample);
  const f1At = (threshold: number): number => {
    const { precision = 0, recall = 0 } = curve.findLast(({ score }) => score >= threshold) ?? {};
    return (2 * precision * recall) / (precision + recall) || 0;
  };
  const best = max(THRESHOLDS, f1At)!;
  return +mean(THRESHOLDS.filter((threshold) => f1At(threshold) >= best - F1_TOLERANCE))!.toFixed(2);
}

/** Drawn as training draws its crops, so they hold what was hard. Those of absent scenes keep half of the room. */
function exemplarsOf(sites: Sites, own: Set<Patch>, inherited: Patch[], random: () => number): Patch[] {
  const kept = inherited.slice(0, EXEMPLARS.count / 2);
  const drawn = new Set(range(4 * EXEMPLARS.count).map(() => sites.draw(random)));
  const fresh = [...drawn].filter(({ patch }) => own.has(patch)).slice(0, EXEMPLARS.count - kept.length);
  return shuffler(random)([...kept, ...fresh.map(({ patch, place }) => pieceOf(patch, place, EXEMPLARS.sidePx))]);
}

export async function learnDetector({
  patches,
  earlier,
  sampling,
  taught,
  ...fitting
}: DetectorTraining): Promise<Detector> {
  const inherited = earlier?.exemplars ?? [];
  const { checked = [], rehearsed = [] } = Object.groupBy(inherited, (_, index) =>
    index % CHECKED_EVERY === 0 ? 'checked' : 'rehearsed',
  );
  const sites = new Sites(patches, rehearsed);
  const network = await fit(sites, earlier && { ...earlier, kept: inherited.length > 0 ? KEPT_SHARE : 0 }, fitting);

  const random = randomFor(fitting.seed, 'last steps');
  const targets = sum(checked, targetsIn);
  const [before, after] = [earlier, network].map((one) => (targets > 0 ? averagePrecision(curveOn(one!, checked)) : 0));
  return {
    ...network,
    sampling,
    taught,
    minScore: thresholdFor(network, [...patches, ...rehearsed], random),
    exemplars: exemplarsOf(sites, new Set(patches), inherited, random),
    ...(targets > 0 && { retention: { targets, before, after } }),
  };
}
