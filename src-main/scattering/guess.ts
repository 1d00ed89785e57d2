// First guesses at a centre, for the fit to start from.
import { sum } from 'd3-array';
import { MAX_LENGTH, pointAt, responseOf, type Aperture, type Centre, type Field } from './model.ts';

/** The point response is matched out to this many resolution cells. */
const FILTER_CELLS = 2.5;

/** A line is followed until its power has stayed, for over a resolution cell, under this share of its peak's or this many times the ground's. */
const LINE_POWER_SHARE = 0.08;
const LINE_OVER_GROUND = 1.2;

/** A stretch of the matched row, taken as a line. */
interface Run {
  gain: number;
  from: number;
  length: number;
  flash: number;
}

function autocorrelationOf(response: Float64Array): Float64Array {
  return response.map((_, lag) => sum(response.subarray(lag), (value, i) => value * response[i]));
}

export class Guesser {
  /** The pixels in a grain of speckle: a point fitted to bare ground explains this many times the ground's power. */
  readonly grain: number;
  readonly #field: Field;
  readonly #along: Float64Array;
  readonly #across: Float64Array;
  /** The cross-range response's autocorrelation, by lag. */
  readonly #overlap: Float64Array;
  readonly #alongEnergy: number;
  readonly #width: number;
  /** The matched filter's power under which a line is lost in the ground. */
  readonly #groundPower: number;
  /** The matched filter's output along one row, then its running sum under one flash: [columns, real and imaginary]. */
  readonly #matched = new Float64Array(2 * (2 * MAX_LENGTH + 1));
  readonly #sums = new Float64Array(2 * (2 * MAX_LENGTH + 2));
  readonly #energies = new Float64Array(2 * MAX_LENGTH + 2);

  constructor(field: Field, aperture: Aperture, clutterPower: number) {
    this.#field = field;
    this.#width = aperture.cross.width;
    this.#along = responseOf(aperture.range, Math.round(FILTER_CELLS / aperture.range.width));
    this.#across = responseOf(aperture.cross, Math.round(FILTER_CELLS / this.#width));
    const overlaps = [this.#along, this.#across].map(autocorrelationOf);
    this.#alongEnergy = overlaps[0][0];
    this.#overlap = overlaps[1];
    this.grain = overlaps.reduce((product, lags) => product * (2 * sum(lags, (lag) => (lag / lags[0]) ** 2) - 1), 1);
    this.#groundPower = LINE_OVER_GROUND * clutterPower * this.grain * this.#alongEnergy * this.#overlap[0];
  }

  /** Writes the field's product with a point at one pixel into place `at` of the matched row, and returns its power. */
  #match(row: number, column: number, at: number): number {
    const { rows, columns, real, imaginary } = this.#field;
    const [along, across] = [this.#along, this.#across];
    const [top, left] = [row - (along.length >> 1), column - (across.length >> 1)];
    let re = 0;
    let im = 0;
    for (let r = Math.max(-top, 0); r < Math.min(along.length, rows - top); r++) {
      for (let c = Math.max(-left, 0); c < Math.min(across.length, columns - left); c++) {
        re += along[r] * across[c] * real[(top + r) * columns + left + c];
        im += along[r] * across[c] * imaginary[(top + r) * columns + left + c];
      }
    }
    this.#matched[2 * at] = re;
    this.#matched[2 * at + 1] = im;
    return re * re + im * im;
  }

  point({ row, column, reach }: Centre): Centre {
    this.#match(Math.round(row), Math.round(column), 0);
    const energy = this.#alongEnergy * this.#overlap[0];
    return { ...pointAt(row, column, reach), real: this.#matched[0] / energy, imaginary: this.#matched[1] / energy };
  }

  /** Matches along a row, outwards from the pixel at the middle of the matched row, and returns the last bright place. */
  #follow(row: number, origin: number, direction: number, faint: number): number {
    let last = MAX_LENGTH;
    for (let at = last + direction; Math.abs(at - last) < 1 + 1 / this.#width; at += direction) {
      if (at < 0 || at > 2 * MAX_LENGTH || origin + at < 0 || origin + at >= this.#field.columns) break;
      if (this.#match(row, origin + at, at) > faint) last = at;
    }
    return last;
  }

  /** Fills the running sums of `span` matched places from `first`, and the energy of a line of each length, at one flash. */
  #accumulate(first: number, span: number, flash: number): void {
    const matched = this.#matched;
    const sums = this.#sums;
    const overlap = this.#overlap;
    const stepCosine = Math.cos(2 * Math.PI * flash);
    const stepSine = Math.sin(2 * Math.PI * flash);
    let cosine = 1;
    let sine = 0;
    let growth = -overlap[0];
    for (let n = 0; n < span; n++) {
      const at = 2 * (first + n);
      sums[2 * n + 2] = sums[2 * n] + matched[at] * cosine + matched[at + 1] * sine;
      sums[2 * n + 3] = sums[2 * n + 1] + matched[at + 1] * cosine - matched[at] * sine;
      if (n < overlap.length) growth += 2 * overlap[n] * cosine;
      this.#energies[n + 1] = this.#energies[n] + this.#alongEnergy * growth;
      const nextCosine = cosine * stepCosine - sine * stepSine;
      sine = sine * stepCosine + cosine * stepSine;
      cosine = nextCosine;
    }
  }

  /** Of the runs in the accumulated span that hold place `through`, the one that explains most, if it beats `best`. */
  #betterRun(span: number, through: number, flash: number, best: Run): Run {
    const sums = this.#sums;
    let { gain, from, length } = best;
    for (let n = Math.max(Math.ceil(1 / this.#width), 2); n <= Math.min(span, MAX_LENGTH); n++) {
      const energy = this.#energies[n];
      const lastStart = Math.min(through, span - n);
      for (let start = Math.max(through - n + 1, 0); start <= lastStart; start++) {
        const re = sums[2 * (start + n)] - sums[2 * start];
        const im = sums[2 * (start + n) + 1] - sums[2 * start + 1];
        if (re * re + im * im <= gain * energy) continue;
        gain = (re * re + im * im) / energy;
        from = start;
        length = n;
      }
    }
    return gain > best.gain ? { gain, from, length, flash } : best;
  }

  /** The best run of whole pixels through a centre, at any flash, and about how much energy it would explain. */
  line({ row, column, reach }: Centre): { centre: Centre; gain: number } {
    const [pixelRow, origin] = [Math.round(row), Math.round(column) - MAX_LENGTH];
    const faint = Math.max(
      LINE_POWER_SHARE * this.#match(pixelRow, origin + MAX_LENGTH, MAX_LENGTH),
      this.#groundPower,
    );
    const first = this.#follow(pixelRow, origin, -1, faint);
    const span = this.#follow(pixelRow, origin, 1, faint) - first + 1;

    let best: Run = { gain: 0, from: 0, length: 0, flash: 0 };
    const flashes = Math.ceil(span * this.#width);
    for (let index = -flashes; index <= flashes; index++) {
      const flash = (index * this.#width) / (2 * flashes + 1);
      this.#accumulate(first, span, flash);
      best = this.#betterRun(span, MAX_LENGTH - first, flash, best);
    }
    const { gain, from, length, flash } = best;
    if (length === 0) return { centre: pointAt(row, column, reach), gain };

    this.#accumulate(first, span, flash);
    const [re, im] = [0, 1].map((part) => this.#sums[2 * (from + length) + part] - this.#sums[2 * from + part]);
    const middle = from + (length - 1) / 2;
    const phase = Math.atan2(im, re) + 2 * Math.PI * flash * middle;
    const amplitude = (Math.hypot(re, im) * length) / this.#energies[length];
    const [real, imaginary] = [amplitude * Math.cos(phase), amplitude * Math.sin(phase)];
    return { centre: { ...pointAt(row, origin + first + middle, reach), real, imaginary, length, flash }, gain };
  }
}
