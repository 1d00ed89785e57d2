// The places about which training takes its crops. Those that the network gets wrong come up more often.
import { bisect, cross, cumsum, deviation, range, sum } from 'd3-array';
import type { Point } from '../../../src-preload/shared/terms.ts';
import { centreOf, holds } from '../../../src-preload/shared/boxes.ts';
import type { Outline, Patch } from './detector.ts';
import { isKnown } from './patches.ts';

/** The shares of the crops. Each holds a good deal of ground, whatever it is taken about. */
const SHARES = { target: 0.8, dismissal: 0.2, ground: 0.2 };

/** The share of the crops that rehearse an earlier detector's exemplars, where there are any. */
const REHEARSED_SHARE = 0.4;

const GROUND_PITCH_PX = 48;
const TEXTURE_BLOCK_PX = 8;

/** In codes. Even featureless ground is seen now and then. */
const LEAST_TEXTURE = 1;

/** A site's difficulty is its loss over that of the other crops in its batch, within these. */
const DIFFICULTY = { least: 0.04, most: 8 };

export interface Site {
  index: number;
  patch: Patch;
  place: Point;
  target?: Outline;
}

interface Group {
  sites: Site[];
  /** Of the sites' odds. */
  cumulative: Float64Array;
  share: number;
}

/** How much the ground varies beyond its speckle: high in a harbour or a town, and next to nothing on open sea. */
function textureAt({ width, height, codes }: Patch, [middleX, middleY]: Point): number {
  const starts = (middle: number, side: number): number[] =>
    range(middle - GROUND_PITCH_PX / 2, Math.min(middle + GROUND_PITCH_PX / 2, side), TEXTURE_BLOCK_PX);
  const means = cross(starts(middleY, height), starts(middleX, width), (top, left) => {
    let total = 0;
    for (let y = top; y < top + TEXTURE_BLOCK_PX; y++)
      for (let x = left; x < left + TEXTURE_BLOCK_PX; x++) total += codes[y * width + x];
    return total / TEXTURE_BLOCK_PX ** 2;
  });
  return deviation(means) ?? 0;
}

function groundPlacesOf(patch: Patch): Point[] {
  const [x0, y0, x1, y1] = patch.core;
  const middles = (from: number, to: number): number[] => range(from + GROUND_PITCH_PX / 2, to, GROUND_PITCH_PX);
  return cross(middles(x0, x1), middles(y0, y1)).filter((place) => isKnown(patch, place));
}

const drawnFrom = (cumulative: Float64Array, random: () => number): number =>
  bisect(cumulative, random() * cumulative[cumulative.length - 1]);

export class Sites {
  readonly targets: Site[] = [];
  /** By a site's index. It is all that changes, and so all that a checkpoint needs. */
  difficulty: Float32Array;
  readonly #groups: Group[];
  readonly #cumulativeShares: Float64Array;
  #count = 0;

  constructor(patches: Patch[], rehearsed: Patch[] = []) {
    this.#groups = [...this.#groupsOf(patches, 1 - REHEARSED_SHARE), ...this.#groupsOf(rehearsed, REHEARSED_SHARE)];
    this.#cumulativeShares = cumsum(this.#groups, ({ share }) => share);
    this.difficulty = new Float32Array(this.#count).fill(1);
  }

  draw(random: () => number): Site {
    const { sites, cumulative } = this.#groups[drawnFrom(this.#cumulativeShares, random)];
    for (;;) {
      const site = sites[drawnFrom(cumulative, random)];
      if (random() ** 2 < this.difficulty[site.index] / DIFFICULTY.most) return site;
    }
  }

  /** Takes in the losses of one batch's crops. */
  note(sites: Site[], losses: number[]): void {
    const usual = sum(losses) / losses.length;
    sites.forEach(({ index }, crop) => {
      const latest = Math.min((losses[crop] / usual || 0) + DIFFICULTY.least, DIFFICULTY.most);
      this.difficulty[index] = (this.difficulty[index] + latest) / 2;
    });
  }

  #groupsOf(patches: Patch[], wholeShare: number): Group[] {
    const sitesOf = (placesOf: (patch: Patch) => Pick<Site, 'place' | 'target'>[]): Site[] =>
      patches.flatMap((patch) =>
        placesOf(patch).flatMap((site) =>
          holds(patch.core, site.place) ? { ...site, patch, index: this.#count++ } : [],
        ),
      );
    const targets = sitesOf((patch) => patch.targets.map((target) => ({ target, place: centreOf(target.box) })));
    const dismissals = sitesOf((patch) => patch.dismissed.map((box) => ({ place: centreOf(box) })));
    const ground = sitesOf((patch) => groundPlacesOf(patch).map((place) => ({ place })));
    for (const site of targets) this.targets.push(site);
    const groups = [
      { sites: targets, cumulative: cumsum(targets, () => 1), share: SHARES.target },
      // A handful of dismissals must not fill a sixth of every batch.
      {
        sites: dismissals,
        cumulative: cumsum(dismissals, () => 1),
        share: Math.min(SHARES.dismissal, (4 * SHARES.target * dismissals.length) / (targets.length + 1)),
      },
      {
        sites: ground,
        cumulative: cumsum(ground, ({ patch, place }) => textureAt(patch, place) + LEAST_TEXTURE),
        share: SHARES.ground,
      },
    ].filter(({ sites }) => sites.length > 0);
    const total = sum(groups, ({ share }) => share);
    return groups.map((group) => ({ ...group, share: (wholeShare * group.share) / total }));
  }
}
