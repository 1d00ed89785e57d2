// Finds the centres of a field. It adds one at a time at the residual's peak and fits it together with its neighbours.
// Then it goes over them again: each may change between point and line, split, merge or be dropped.
import { greatest, least, sum } from 'd3-array';
import { MAX_SCATTERERS } from '../../src-preload/terms.ts';
import type { Clutter } from './clutter.ts';
import { Guesser } from './guess.ts';
import { draw, MAX_REACH, pointAt, weightAt, type Aperture, type Centre, type Field } from './model.ts';
import { Peaks } from './peaks.ts';
import { MAX_GROUP, refine, type Fitted, type Problem } from './refine.ts';

export interface Search {
  aperture: Aperture;
  clutter: Clutter;
  /** Whether the field has phase. Without it, only plain points are fitted. */
  coherent: boolean;
  /** A centre's α is fitted if its squared amplitude is above this. */
  alphaPower: number;
  /** This many centres, or with none given, all that stand above the clutter. */
  count?: number;
}

/** The search gives up at one centre to this many pixels. Any denser, and centres would only restate the pixels. */
const PIXELS_PER_CENTRE = 8;

/**
 * What a line must explain beyond a point, in grains of speckle, or speckle turns half the points into lines. It rises
 * with the logarithm of the length, since speckle has more ways to look like a long line.
 */
const LINE_PRICE = 1.4;
const LENGTH_PRICE = 0.4;

/** A line of one cell must also gain this share of its own energy, or the least defocus makes a line of every strong point. */
const LINE_SHARE = 0.03;

/** A line is fitted only if its first guess explains this share of what the point does. */
const PROMISING_SHARE = 0.9;

/** In resolution cells: centres that are fitted together, the surroundings of a sure centre, and the least that is drawn. */
const NEIGHBOUR_CELLS = 2.6;
const TARGET_CELLS = 5;
const MIN_REACH_CELLS = 3.2;

/** A line shorter than this many cells may be two points. */
const SHORT_LINE_CELLS = 4;

/** A target covers few pixels, so speckle has fewer tries there, and a centre needs only this share of the clutter's ceiling. */
const ON_TARGET_SHARE = 0.85;

/** A centre that reaches this share of the ceiling marks its surroundings as target. */
const SURE_SHARE = 0.75;

/** With a count, centres under the clutter's ceiling are sought on the target: a peak elsewhere counts for this share. */
const OFF_TARGET_INTEREST = 0.25;

/** With a count, this many more are found and the least useful dropped: the brightest peak is not always the best centre. */
const SURPLUS = 3;

/** A fit ends when a step promises less than this share of the clutter's power, or after this many steps. */
const TOLERANCE = 0.3;
const MAX_STEPS = 6;

/** The search ends after this many peaks in a row that turn out to be clutter, and as many more as were asked for. */
const MAX_MISSES = 4;

/** How far apart two centres are at their closest, in resolution cells. */
function cellsApart(a: Centre, b: Centre, { range, cross }: Aperture): number {
  const across = Math.max(Math.abs(a.column - b.column) - (a.length + b.length) / 2, 0);
  return Math.sqrt(((a.row - b.row) * range.width) ** 2 + (across * cross.width) ** 2);
}

class Pursuit {
  centres: Centre[] = [];
  readonly #search: Search;
  readonly #problem: Problem;
  readonly #guesser: Guesser;
  readonly #peaks: Peaks;
  /** The energy that a centre on the target must explain. With a count, it is none. */
  readonly #price: number;

  constructor(field: Field, search: Search) {
    const { aperture, clutter, coherent, alphaPower, count } = search;
    this.#search = search;
    this.#problem = { field, aperture, alphaPower, fitsFade: coherent, tolerance: TOLERANCE * clutter.power };
    this.#guesser = new Guesser(field, aperture);
    this.#peaks = new Peaks(field, aperture, count ? OFF_TARGET_INTEREST : ON_TARGET_SHARE, !coherent);
    this.#price = count ? 0 : ON_TARGET_SHARE * clutter.ceiling * this.#guesser.grain;
  }

  /** Runs `work` while a group of centres is put back into the residual. */
  #without<Result>(group: Centre[], work: () => Result): Result {
    const { field, aperture } = this.#problem;
    draw(field, group, aperture);
    const result = work();
    draw(field, group, aperture, -1);
    return result;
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

  /** The energy that is explained, less the price of the centres and of their lengths. */
  #score({ centres, gain }: Fitted): number {
    const { aperture, clutter, coherent } = this.#search;
    // Without phase, nothing cancels and nothing is told apart within a resolution cell.
    const isImpossible = (a: Centre): boolean =>
      a.real <= 0 || centres.some((b) => b !== a && cellsApart(a, b, aperture) < 1);
    if (!coherent && centres.some(isImpossible)) return -Infinity;
    const lengthPrice = ({ length, real, imaginary }: Centre): number => {
      const cells = length * aperture.cross.width;
      const ownEnergy = (real ** 2 + imaginary ** 2) / cells;
      return (LINE_PRICE + LENGTH_PRICE * Math.log(cells)) * clutter.power + (LINE_SHARE * ownEnergy) / cells;
    };
    return gain - sum(centres, (centre) => this.#price + (centre.length && this.#guesser.grain * lengthPrice(centre)));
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

  /** A line to try in place of a point that explains `gain`, if there is one. */
  #linesFor(point: Centre, gain: number): Centre[] {
    const line = this.#search.coherent ? this.#guesser.line(point) : undefined;
    return line && line.gain > PROMISING_SHARE * gain ? [line.centre] : [];
  }

  /** Adds centres until there are `most`, or none is left that is worth its price. */
  grow(most: number): void {
    for (let misses = 0; this.centres.length < most && misses < MAX_MISSES + (this.#search.count ?? 0);) {
      const peak = this.#peaks.next();
      if (!peak) return;
      const place = pointAt(peak.row, peak.column, this.#reachOf(peak.power));
      const point = this.#fit([this.#guesser.point(place)]);
      const lines = this.#linesFor(point.centres[0], point.gain);
      const found = this.#best([point, ...lines.map((line) => this.#fit([line]))]);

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

  /** Other accounts of a centre and its neighbours. Those that change the count are offered only where it is free. */
  #alternatives(centre: Centre, neighbours: Centre[]): Centre[][] {
    const { aperture, coherent, count } = this.#search;
    const { row, column, length } = centre;
    const others = this.#without([centre], (): Centre[][] => {
      if (length === 0) return this.#linesFor(centre, this.#fit([centre], 0).gain).map((line) => [line]);
      const pair = [-1, 1].map((side) => this.#guesser.point({ ...centre, column: column + (side * length) / 3 }));
      const splits = !count && length * aperture.cross.width < SHORT_LINE_CELLS;
      return [[this.#guesser.point(centre)], ...(splits ? [pair] : [])];
    });
    const accounts = others.map((own) => [...own, ...neighbours]);
    if (count) return accounts;

    const next = neighbours.find((other) => Math.abs(other.row - row) * aperture.range.width < 0.5);
    const merged = next && coherent ? this.#without([centre, next], () => this.#linesFor(centre, 0)) : [];
    return [...accounts, neighbours, ...merged.map((line) => [line, ...neighbours.filter((other) => other !== next)])];
  }

  revise(): void {
    for (const place of this.centres) {
      // Its neighbours' turns may have moved it.
      const centre = least(this.centres, (other) => (other.row - place.row) ** 2 + (other.column - place.column) ** 2);
      if (!centre) return;
      const neighbours = this.#neighboursOf(centre, MAX_GROUP - 2);
      const accounts = [[centre, ...neighbours], ...this.#alternatives(centre, neighbours)];
      this.#replace(accounts[0], () =>
        this.#best([
          ...accounts.map((account) => this.#fit(account)),
          ...(this.#search.coherent ? [] : [this.#fit(accounts[0], 0)]),
        ]),
      );
    }
  }

  /** Drops the centres that are missed least, until `count` are left. */
  prune(count: number): void {
    const losses = new Map<Centre, number>();
    const lossOf = (centre: Centre): number => {
      if (!losses.has(centre)) {
        const neighbours = this.#neighboursOf(centre, MAX_GROUP - 1);
        const group = [centre, ...neighbours];
        const loss = (): number => this.#score(this.#fit(group, 0)) - this.#score(this.#fit(neighbours, 1));
        losses.set(centre, this.#without(group, loss));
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
export function pursue(field: Field, search: Search): Centre[] {
  const pursuit = new Pursuit(field, search);
  const { count } = search;
  pursuit.grow(Math.min(count ? count + SURPLUS : MAX_SCATTERERS, field.real.length / PIXELS_PER_CENTRE));
  if (count) pursuit.prune(count);
  pursuit.revise();
  return pursuit.centres;
}
