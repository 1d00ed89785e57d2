// First guesses at a centre, for the fit to start from.
import { sum } from 'd3-array';
import { MAX_LENGTH, pointAt, responseOf, type Aperture, type Centre, type Field } from './model.ts';

/** The point response is matched out to this many resolution cells. */
const FILTER_CELLS = 2.5;

/** A line is followed from its peak until the power has stayed under this share for more than a resolution cell. */
const LINE_POWER_SHARE = 0.08;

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
  /** The matched filter's output along one row, then its running sum under one flash: [columns, real and imaginary]. */
  readonly #matched = new Float64Array(2 * (2 * MAX_LENGTH + 1));
  readonly #sums = new Float64Array(2 * (2 * MAX_LENGTH + 2));
  readonly #energies = new Float64Array(2 * MAX_LENGTH + 2);

  constructor(field: Field, aperture: Aperture) {
    this.#field = field;
    this.#width = aperture.cross.width;
    this.#along = responseOf(aperture.range, Math.round(FILTER_CELLS / aperture.range.width));
    this.#across = responseOf(aperture.cross, Math.round(FILTER_CELLS / this.#width));
    const overlaps = [this.#along, this.#across].map(autocorrelationOf);
    this.#alongEnergy = overlaps[0][0];
    this.#overlap = overlaps[1];
    this.grain = overlaps.reduce((product, lags) => product * (2 * sum(lags, (lag) => (lag / lags[0]) ** 2) - 1), 1);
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

  /** The best run of whole pixels through a centre, at any flash, and about how much energy it would explain. */
  line({ row, column, reach }: Centre): { centre: Centre; gain: number } {
    const [matched, sums, energies, overlap] = [this.#matched, this.#sums, this.#energies, this.#overlap];
    const pixelRow = Math.round(row);
    const origin = Math.round(column) - MAX_LENGTH;
    const faint = LINE_POWER_SHARE * this.#match(pixelRow, origin + MAX_LENGTH, MAX_LENGTH);
    const follow = (direction: number): number => {
      let last = MAX_LENGTH;
      for (let at = last + direction; Math.abs(at - last) < 1 + 1 / this.#width; at += direction) {
        if (at < 0 || at > 2 * MAX_LENGTH || origin + at < 0 || origin + at >= this.#field.columns) break;
        if (this.#match(pixelRow, origin + at, at) > faint) last = at;
      }
      return last;
    };
    const [first, last] = [follow(-1), follow(1)];
    const span = last - first + 1;

    let best = { centre: pointAt(row, column, reach), gain: 0 };
    const flashes = Math.ceil(span * this.#width);
    for (let index = -flashes; index <= flashes; index++) {
      const flash = (index * this.#width) / (2 * flashes + 1);
      const [stepCosine, stepSine] = [Math.cos(2 * Math.PI * flash), Math.sin(2 * Math.PI * flash)];
      let cosine = 1;
      let sine = 0;
      let growth = -overlap[0];
      for (let n = 0; n < span; n++) {
        const at = 2 * (first + n);
        sums[2 * n + 2] = sums[2 * n] + matched[at] * cosine + matched[at + 1] * sine;
        sums[2 * n + 3] = sums[2 * n + 1] + matched[at + 1] * cosine - matched[at] * sine;
        if (n < overlap.length) growth += 2 * overlap[n] * cosine;
        energies[n + 1] = energies[n] + this.#alongEnergy * growth;
        const nextCosine = cosine * stepCosine - sine * stepSine;
        sine = sine * stepCosine + cosine * stepSine;
        cosine = nextCosine;
      }
      for (let from = 0; from <= MAX_LENGTH - first; from++) {
        for (let to = Math.max(MAX_LENGTH - first + 1, from + 2); to <= Math.min(span, from + MAX_LENGTH); to++) {
          const re = sums[2 * to] - sums[2 * from];
          const im = sums[2 * to + 1] - sums[2 * from + 1];
          const length = to - from;
          if (re * re + im * im <= best.gain * energies[length] || length * this.#width < 1) continue;
          const middle = (from + to - 1) / 2;
          const phase = Math.atan2(im, re) + 2 * Math.PI * flash * middle;
          const amplitude = (Math.sqrt(re * re + im * im) * length) / energies[length];
          const [real, imaginary] = [amplitude * Math.cos(phase), amplitude * Math.sin(phase)];
          const centre = { ...pointAt(row, origin + first + middle, reach), real, imaginary, length, flash };
          best = { centre, gain: (re * re + im * im) / energies[length] };
        }
      }
    }
    return best;
  }
}
