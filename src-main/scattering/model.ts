// The attributed scattering centre model, which the extractor, the rasteriser and the simulator all draw from:
//
//   E(f, φ) = Σ A (jf/fc)^α · exp(−j4πf/c · (x cos φ + y sin φ)) · sinc(2πf/c · L sin(φ − φ̄)) · exp(−2πfγ sin φ)
//
// With the spatial frequencies kr = 2f/c · cos φ and kc = 2f/c · sin φ, and a narrow aperture, each term is a function of
// kr times a function of kc. So a centre's image is a range profile times a cross-range profile. Lengths here are in pixels.
import { quadratureOf, type Band } from './band.ts';

export interface Aperture {
  range: Band;
  cross: Band;
  /** 2 fc / c, in cycles per range pixel. */
  carrier: number;
}

/** A complex image at baseband, [rows, columns]. Range grows with the row. */
export interface Field {
  rows: number;
  columns: number;
  real: Float64Array;
  imaginary: Float64Array;
}

export interface Centre {
  row: number;
  column: number;
  /** A · j^α. A point's image peaks at this value. */
  real: number;
  imaginary: number;
  /** L, or 0 for a point. */
  length: number;
  /** The kc at which a line flashes, 2 fc / c · tan φ̄, in cycles per pixel. */
  flash: number;
  /** A point's aspect dependence is exp(−fade · kc), so this is π c γ, in pixels. */
  fade: number;
  alpha: number;
  /** How many pixels of sidelobes are drawn about it. */
  reach: number;
}

export const MAX_REACH = 64;
export const MAX_LENGTH = 64;

/** A profile has four complex terms a pixel: its value, then its slopes by position and by up to two attributes. */
export const TERMS = 4;
export const STRIDE = 2 * TERMS;

export function emptyField(rows: number, columns: number): Field {
  return { rows, columns, real: new Float64Array(rows * columns), imaginary: new Float64Array(rows * columns) };
}

export function pointAt(row: number, column: number, reach: number): Centre {
  return { row, column, real: 0, imaginary: 0, length: 0, flash: 0, fade: 0, alpha: 0, reach };
}

/** How far apart two centres are at their closest, in resolution cells. */
export function cellsApart(a: Centre, b: Centre, { range, cross }: Aperture): number {
  const across = Math.max(Math.abs(a.column - b.column) - (a.length + b.length) / 2, 0);
  return Math.sqrt(((a.row - b.row) * range.width) ** 2 + (across * cross.width) ** 2);
}

/** Writes a centre's real factor at one spatial frequency, then its slopes by the attributes on that axis. */
type Factor = (centre: Centre, frequency: number, aperture: Aperture, out: Float64Array) => void;

const frequencyFactor: Factor = ({ alpha }, frequency, { carrier }, out) => {
  const logarithm = Math.log1p(frequency / carrier);
  out[0] = Math.exp(alpha * logarithm);
  out[1] = logarithm * out[0];
};

const aspectFactor: Factor = ({ fade }, frequency, _, out) => {
  out[0] = Math.exp(-fade * frequency);
  out[1] = -frequency * out[0];
};

const lengthFactor: Factor = ({ length, flash }, frequency, _, out) => {
  const angle = Math.PI * length * (frequency - flash);
  const tiny = Math.abs(angle) < 1e-4;
  out[0] = tiny ? 1 : Math.sin(angle) / angle;
  const slope = tiny ? -angle / 3 : (Math.cos(angle) - out[0]) / angle;
  out[1] = slope * Math.PI * (frequency - flash);
  out[2] = -slope * Math.PI * length;
};

const above = new Float64Array(3);
const below = new Float64Array(3);

/** A centre's response along one axis. It is reused, since a fit computes thousands. */
export class Profile {
  /** It covers the pixels from `start` up to `end`, excluded. */
  start = 0;
  end = 0;
  /** How many of the terms are filled. */
  terms = 0;
  /** [pixels, TERMS, real and imaginary] */
  readonly values = new Float64Array((2 * MAX_REACH + MAX_LENGTH + 2) * STRIDE);

  /** Terms: value, slope by row, and with `withAlpha` the slope by α. */
  alongRange(centre: Centre, aperture: Aperture, rows: number, withAlpha = false): this {
    this.terms = withAlpha ? 3 : 2;
    const factor = withAlpha || centre.alpha !== 0 ? frequencyFactor : undefined;
    return this.#integrate(centre, aperture, aperture.range, factor, centre.row, 0, rows);
  }

  /** Terms: value, slope by column, then a point's slope by fade, or a line's by length and by flash. */
  acrossRange(centre: Centre, aperture: Aperture, columns: number): this {
    this.terms = centre.length > 0 ? 4 : 3;
    const factor = centre.length > 0 ? lengthFactor : aspectFactor;
    return this.#integrate(centre, aperture, aperture.cross, factor, centre.column, centre.length, columns);
  }

  /** ∫ weight(k) · factor(k) · exp(j2πk (pixel − position)) dk, with k and −k taken together. */
  #integrate(
    centre: Centre,
    aperture: Aperture,
    band: Band,
    factor: Factor | undefined,
    position: number,
    length: number,
    size: number,
  ): this {
    const { values, terms } = this;
    const extent = centre.reach + length / 2;
    this.start = Math.max(Math.ceil(position - extent), 0);
    this.end = Math.max(Math.min(Math.floor(position + extent) + 1, size), this.start);
    const stop = (this.end - this.start) * STRIDE;
    values.fill(0, 0, stop);

    const { frequencies, weights, twiceCosines, sines } = quadratureOf(band, extent + length / 2);
    above[0] = below[0] = 1;
    for (let k = 0; k < frequencies.length; k++) {
      factor?.(centre, frequencies[k], aperture, above);
      factor?.(centre, -frequencies[k], aperture, below);
      const weight = weights[k];
      const radians = 2 * Math.PI * frequencies[k];
      const even = weight * (above[0] + below[0]);
      const odd = weight * (above[0] - below[0]);
      const even1 = weight * (above[1] + below[1]);
      const odd1 = weight * (above[1] - below[1]);
      const even2 = weight * (above[2] + below[2]);
      const odd2 = weight * (above[2] - below[2]);

      const twiceCosine = twiceCosines[k];
      let cosine = Math.cos(radians * (this.start - position));
      let sine = Math.sin(radians * (this.start - position));
      let cosineBefore = (cosine * twiceCosine) / 2 + sine * sines[k];
      let sineBefore = (sine * twiceCosine) / 2 - cosine * sines[k];
      for (let i = 0; i < stop; i += STRIDE) {
        values[i] += even * cosine;
        values[i + 1] += odd * sine;
        values[i + 2] += even * radians * sine;
        values[i + 3] -= odd * radians * cosine;
        if (terms > 2) {
          values[i + 4] += even1 * cosine;
          values[i + 5] += odd1 * sine;
        }
        if (terms > 3) {
          values[i + 6] += even2 * cosine;
          values[i + 7] += odd2 * sine;
        }
        const nextCosine = twiceCosine * cosine - cosineBefore;
        const nextSine = twiceCosine * sine - sineBefore;
        cosineBefore = cosine;
        sineBefore = sine;
        cosine = nextCosine;
        sine = nextSine;
      }
    }
    return this;
  }
}

const along = new Profile();
const across = new Profile();

/** Adds the images of centres to a field, or with a `sign` of −1 takes them away. */
export function draw(field: Field, centres: Centre[], aperture: Aperture, sign = 1): void {
  const { real, imaginary, columns } = field;
  for (const centre of centres) {
    const range = along.alongRange(centre, aperture, field.rows).values;
    const { values: cross, start, end } = across.acrossRange(centre, aperture, columns);
    for (let row = along.start, r = 0; row < along.end; row++, r += STRIDE) {
      const re = sign * (centre.real * range[r] - centre.imaginary * range[r + 1]);
      const im = sign * (centre.real * range[r + 1] + centre.imaginary * range[r]);
      for (let i = row * columns + start, c = 0; i < row * columns + end; i++, c += STRIDE) {
        real[i] += re * cross[c] - im * cross[c + 1];
        imaginary[i] += re * cross[c + 1] + im * cross[c];
      }
    }
  }
}

/** The greatest amplitude in a centre's own image, were it to lie on a pixel. */
export function peakOf(centre: Centre, aperture: Aperture): number {
  const { values, start, end } = across.acrossRange({ ...centre, column: MAX_LENGTH }, aperture, Infinity);
  let power = 0;
  for (let i = 0; i < (end - start) * STRIDE; i += STRIDE) power = Math.max(power, values[i] ** 2 + values[i + 1] ** 2);
  return Math.sqrt(power * (centre.real ** 2 + centre.imaginary ** 2));
}

/** A point's image along one axis, at the whole pixels within `reach` of it. */
export function responseOf(band: Band, reach: number): Float64Array {
  const { values } = along.alongRange(pointAt(reach, 0, reach), { range: band, cross: band, carrier: 1 }, Infinity);
  return Float64Array.from({ length: 2 * reach + 1 }, (_, i) => values[i * STRIDE]);
}
