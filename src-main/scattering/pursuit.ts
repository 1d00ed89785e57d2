// Finds the centres of a field. It adds one at a time at the residual's peak and fits it together with its neighbours.
// Then it goes over them again: each may change between point and line, split, merge or be dropped.
import { greatest, least } from 'd3-array';
import { MAX_SCATTERERS } from '../../src-preload/shared/terms.ts';
import { weightAt } from './band.ts';
import type { Clutter } from './clutter.ts';
import { Guesser } from './guess.ts';
import { Judge } from './judge.ts';
import { cellsApart, draw, MAX_REACH, pointAt, type Aperture, type Centre, type Field } from './model.ts';
import { MAX_GROUP } from './normal-equations.ts';
import { Peaks, type Area } from './peaks.ts';
import { refine, type Fitted, type Problem } from './refine.ts';
import { restored, rivalsOf, type Rival } from './rivals.ts';

export interface Search {
  aperture: Aperture;
  clutter: Clutter;
  /** Whether the field has phase. Without it, only plain points are fitted. */
  coherent: boolean;
  /** A centre's α is fitted if its squared amplitude is above this. */
  alphaPower: number;
  /** This many centres, or with none given, all that stand above the clutter. */
  count?: number;
  /** Where centres are sought, if not everywhere. */
  area?: Area;
}

export type Found = Centre & { aboveClutter: boolean };

/** The search gives up at one centre to this many pixels. Any denser, and centres would only restate the pixels. */
const PIXELS_PER_CENTRE = 8;

/** A line is fitted only if its first guess explains this share of what the point does. */
const PROMISING_SHARE = 0.6;

/** In resolution cells: centres that are fitted together, the surroundings of a sure centre, and the least that is drawn. */
const NEIGHBOUR_CELLS = 2.6;
const TARGET_CELLS = 5;
const MIN_REACH_CELLS = 3.2;

/** A target covers few pixels, so speckle has fewer tries there, and a centre needs only this share of the clutter's ceiling. */
const ON_TARGET_SHARE = 0.85;

/** A centre that reaches this share of the ceiling marks its surroundings as target. */
const SURE_SHARE = 0.75;

/** A chip holds a target only if one centre passes its price by this factor. Speckle that passes at all does so narrowly. */
const TARGET_MARGIN = 1.55;

/** With a count, centres under the clutter's ceiling are sought on the target: a peak elsewhere counts for this share. */
const OFF_TARGET_INTEREST = 0.25;

/** With a count, this many more are found and the least useful dropped: the brightest peak is not always the best centre. */
const SURPLUS = 3;

/** Speckle has had its tries by the time a centre is revised, so there a centre costs only this share of its first price. */
const KEEPING_SHARE = 0.5;

/** A rival account is fitted with the neighbours only if, after so many steps alone, it falls short by less than this share. */
const TRIAL_STEPS = 1;
const RIVAL_SHORTFALL = 0.15;

/** A fit ends when a step promises less than this many times the clutter's power, or after this many steps. */
const TOLERANCE = 1;
const MAX_STEPS = 6;

/** The search ends after this many peaks in a row that turn out to be clutter, and as many more as were asked for. */
const MAX_MISSES = 4;

class Pursuit {
  centres: Centre[] = [];
  readonly #search: Search;
  readonly #problem: Problem;
  readonly #guesser: Guesser;
  readonly #judge: Judge;
  readonly #peaks: Peaks;
  /** The energy that a centre on the target must explain to stand above the clutter. */
  readonly #clutterGain: number;
  /** What a centre must explain to be kept. With a count, it is nothing. */
  #price: number;

  constructor(field: Field, search: Search) {
    const { aperture, clutter, coherent, alphaPower, count } = search;
    this.#search = search;
    this.#problem = { field, aperture, alphaPower, fitsFade: coherent, tolerance: TOLERANCE * clutter.power };
    this.#guesser = new Guesser(field, aperture, clutter.power);
    this.#judge = new Judge(aperture, coherent, clutter.power, this.#guesser.grain);
    this.#peaks = new Peaks(field, aperture, count ? OFF_TARGET_INTEREST : ON_TARGET_SHARE, !coherent, search.area);
    this.#clutterGain = ON_TARGET_SHARE * clutter.ceiling * this.#guesser.grain;
    this.#price = count ? 0 : this.#clutterGain;
  }

  /** Swaps a group of centres for whatever `choose` fits in its place. */
  #replace(group: Centre[], choose: () => Fitted): void {
    const { field, aperture } = this.#problem;
    draw(field, group, aperture);
    const { centres } = choose();
    draw(field, centres, aperture, -1);
    for (const centre of [...group, ...centres]) this.#peaks.changed(centre);
    this.centres = [...this.centres.filter((centre) => !group.includes(centre)), ...centres];
  }

  #fit(centres: Centre[], steps = MAX_STEPS): Fitted {
    return refine(this.#problem, centres, steps);
  }

  #score(fit: Fitted): number {
    return this.#judge.score(fit) - this.#price * fit.centres.length;
  }

  #best(fits: Fitted[]): Fitted {
    return greatest(fits, (fit) => this.#score(fit)) ?? fits[0];
  }

  #neighboursOf(centre: Centre, most: number): Centre[] {
    const apart = (other: Centre): number => cellsApart(centre, other, this.#search.aperture);
    const near = this.centres.filter((other) => other !== centre && apart(other) < NEIGHBOUR_CELLS);
    return near.sort((a, b) => apart(a) - apart(b)).slice(0, most);
  }

  /** Out to where the sidelobes, which fall as the weight at the band's edge over distance, are lost in the clutter. */
  #reachOf(power: number): number {
    const { aperture, clutter } = this.#search;
    const reaches = [aperture.range, aperture.cross].map((band) => {
      const sidelobeCells = Math.sqrt(power / clutter.ceiling) * weightAt(band, 0.5) * 1.3;
      return Math.max(MIN_REACH_CELLS, sidelobeCells) / band.width;
    });
    return Math.min(Math.max(...reaches), MAX_REACH);
  }

  /** Adds centres until there are `most`, or none is left that is worth its price. */
  grow(most: number): void {
    for (let misses = 0; this.centres.length < most && misses < MAX_MISSES + (this.#search.count ?? 0);) {
      const peak = this.#peaks.next();
      if (!peak) return;
      const place = pointAt(peak.row, peak.column, this.#reachOf(peak.power));
      const point = this.#fit([this.#guesser.point(place)]);
      const line = this.#search.coherent ? this.#guesser.line(point.centres[0]) : undefined;
      const isPromising = line && line.gain > PROMISING_SHARE * point.gain;
      const found = isPromising ? this.#best([point, this.#fit([line.centre])]) : point;

      const before = this.centres.length;
      const neighbours = this.#neighboursOf(found.centres[0], MAX_GROUP - 1);
      this.#replace(neighbours, () => {
        const kept = this.#fit(neighbours, 0);
        const joined = neighbours.length > 0 ? this.#fit([...found.centres, ...neighbours]) : found;
        const surcharge = this.#price * (1 / peak.interest - 1);
        return this.#score(joined) - surcharge > this.#score(kept) ? joined : kept;
      });
      misses = this.centres.length > before ? 0 : misses + 1;
      if (misses > 0) this.#peaks.setInterest(place, 1, 0);
      else if (found.gain > SURE_SHARE * this.#search.clutter.ceiling * this.#guesser.grain) {
        this.#peaks.setInterest(found.centres[0], TARGET_CELLS, 1);
      }
    }
  }

  /** The rival fitted alone, if it comes so near to the old centres that a fit with the neighbours may put it ahead. */
  #promising({ old, fresh }: Rival): Rival[] {
    return restored(this.#problem, old, () => {
      const [standing, fitted] = [this.#fit(old, 0), this.#fit(fresh, TRIAL_STEPS)];
      const isNear = this.#score(fitted) > this.#score(standing) - RIVAL_SHORTFALL * standing.gain;
      return isNear ? [{ old, fresh: fitted.centres }] : [];
    });
  }

  revise(): void {
    const { coherent, count } = this.#search;
    this.#price *= KEEPING_SHARE;
    for (const place of this.centres) {
      // Its neighbours' turns may have moved it.
      const centre = least(this.centres, (other) => (other.row - place.row) ** 2 + (other.column - place.column) ** 2);
      if (!centre) return;
      const neighbours = this.#neighboursOf(centre, MAX_GROUP - 2);
      const group = [centre, ...neighbours];
      const rivals = coherent ? rivalsOf(this.#problem, this.#guesser, centre, neighbours, !count) : [];
      const accounts = rivals
        .flatMap((rival) => this.#promising(rival))
        .map(({ old, fresh }) => [...fresh, ...group.filter((other) => !old.includes(other))]);
      this.#replace(group, () =>
        this.#best([
          ...[group, ...accounts, ...(count ? [] : [neighbours])].map((account) => this.#fit(account)),
          ...(coherent ? [] : [this.#fit(group, 0)]),
        ]),
      );
    }
  }

  isAboveClutter(centre: Centre, margin = 1): boolean {
    return restored(
      this.#problem,
      [centre],
      () => this.#judge.score(this.#fit([centre], 0)) > margin * this.#clutterGain,
    );
  }

  /** Drops the centres that are missed least, until `count` are left. */
  prune(count: number): void {
    const losses = new Map<Centre, number>();
    const lossOf = (centre: Centre): number => {
      if (!losses.has(centre)) {
        const neighbours = this.#neighboursOf(centre, MAX_GROUP - 1);
        const group = [centre, ...neighbours];
        const loss = (): number => this.#score(this.#fit(group, 0)) - this.#score(this.#fit(neighbours, 1));
        losses.set(centre, restored(this.#problem, group, loss));
      }
      return losses.get(centre)!;
    };
    while (this.centres.length > count) {
      const weakest = least(this.centres, lossOf)!;
      const neighbours = this.#neighboursOf(weakest, MAX_GROUP - 1);
      this.#replace([weakest, ...neighbours], () => this.#best([this.#fit(neighbours), this.#fit(neighbours, 0)]));
    }
  }
}

/** Fits centres to a field, and leaves their residual in it. */
export function pursue(field: Field, search: Search): Found[] {
  const pursuit = new Pursuit(field, search);
  const { count } = search;
  pursuit.grow(Math.min(count ? count + SURPLUS : MAX_SCATTERERS, field.real.length / PIXELS_PER_CENTRE));
  if (count) pursuit.prune(count);
  pursuit.revise();
  if (!count && !pursuit.centres.some((centre) => pursuit.isAboveClutter(centre, TARGET_MARGIN))) pursuit.prune(0);
  // A peak at the area's edge may have been the flank of a centre beyond it.
  const beyond = pursuit.centres.filter(({ row, column }) => search.area?.(row, column) === false);
  draw(field, beyond, search.aperture);
  return pursuit.centres
    .filter((centre) => !beyond.includes(centre))
    .map((centre) => ({ ...centre, aboveClutter: !count || pursuit.isAboveClutter(centre) }));
}
