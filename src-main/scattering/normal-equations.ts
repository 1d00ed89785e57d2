// The normal equations of a few centres. Every column of the Jacobian is a range profile times a cross-range profile, so
// each entry of the matrix is a product of two short sums and no column is ever formed.
import { Profile, STRIDE, TERMS, type Aperture, type Centre, type Field } from './model.ts';

/** The most centres that are fitted together. */
export const MAX_GROUP = 5;

/** Each centre pays this share of its own energy, so that two close ones cannot grow huge and cancel. More would pay a strong one to split. */
const RIDGE = 0.001;

export type Attribute = Exclude<keyof Centre, 'reach'>;

/** An unknown, and the terms of the two profiles whose product is the image's slope by it. */
interface Unknown {
  name: Attribute;
  along: number;
  across: number;
}

const unknown = (name: Attribute, along: number, across: number): Unknown => ({ name, along, across });
export const PLAIN = [unknown('real', 0, 0), unknown('imaginary', 0, 0), unknown('row', 1, 0), unknown('column', 0, 1)];
export const POINT = [...PLAIN, unknown('fade', 0, 2)];
export const LINE = [...PLAIN, unknown('length', 0, 2), unknown('flash', 0, 3)];
export const ALPHA = unknown('alpha', 2, 0);
const MAX_UNKNOWNS = MAX_GROUP * (LINE.length + 1);

const alongs = Array.from({ length: MAX_GROUP }, () => new Profile());
const acrosses = Array.from({ length: MAX_GROUP }, () => new Profile());
const alongProducts = new Float64Array(TERMS * STRIDE);
const acrossProducts = new Float64Array(TERMS * STRIDE);
const fieldProducts = new Float64Array(2 * STRIDE);
/** The complex number by which each unknown's two profiles are multiplied. */
const scales = new Float64Array(2 * MAX_UNKNOWNS);
/** The Cholesky factor, with its diagonal inverted. */
const factor = new Float64Array(MAX_UNKNOWNS * MAX_UNKNOWNS);
const step = new Float64Array(MAX_UNKNOWNS);

/** Re(JᴴJ), [MAX_UNKNOWNS, MAX_UNKNOWNS], and Re(Jᴴ · residual), at one set of centres. */
export class NormalEquations {
  readonly matrix = new Float64Array(MAX_UNKNOWNS * MAX_UNKNOWNS);
  readonly gradient = new Float64Array(MAX_UNKNOWNS);
  size = 0;
  gain = 0;

  build(field: Field, aperture: Aperture, centres: Centre[], unknowns: Unknown[][]): this {
    const { matrix, gradient } = this;
    let first = 0;
    for (let i = 0; i < centres.length; i++) {
      const own = unknowns[i];
      alongs[i].alongRange(centres[i], aperture, field.rows, own.at(-1) === ALPHA);
      acrosses[i].acrossRange(centres[i], aperture, field.columns);
      correlate(field, alongs[i], acrosses[i]);
      for (let u = 0; u < own.length; u++) {
        const re = (scales[2 * (first + u)] = u > 1 ? centres[i].real : 1 - u);
        const im = (scales[2 * (first + u) + 1] = u > 1 ? centres[i].imaginary : u);
        const at = own[u].along > 0 ? STRIDE + 2 * own[u].along : 2 * own[u].across;
        gradient[first + u] = re * fieldProducts[at] + im * fieldProducts[at + 1];
      }
      for (let j = 0, other = 0; j <= i; other += unknowns[j++].length) {
        innerProducts(alongs[i], alongs[j], alongProducts);
        innerProducts(acrosses[i], acrosses[j], acrossProducts);
        this.#fillBlock(first, own, other, unknowns[j], i === j ? 1 + RIDGE : 1);
      }
      first += own.length;
    }
    this.size = first;

    // The image is linear in the amplitudes, so the matrix also holds its products with every column.
    const imageByField = this.#imageProduct(centres, unknowns);
    for (let i = 0, at = 0; i < centres.length; at += unknowns[i++].length) {
      const { real, imaginary } = centres[i];
      for (let p = 0; p < first; p++) {
        gradient[p] -= real * matrix[at * MAX_UNKNOWNS + p] + imaginary * matrix[(at + 1) * MAX_UNKNOWNS + p];
      }
    }
    // |field|² − |residual|² = ⟨image, field⟩ + ⟨image, residual⟩
    this.gain = imageByField + this.#imageProduct(centres, unknowns);
    return this;
  }

  /** The image's product with whatever the gradient is now taken of. */
  #imageProduct(centres: Centre[], unknowns: Unknown[][]): number {
    let product = 0;
    for (let i = 0, at = 0; i < centres.length; at += unknowns[i++].length) {
      product += centres[i].real * this.gradient[at] + centres[i].imaginary * this.gradient[at + 1];
    }
    return product;
  }

  #fillBlock(firstRow: number, rows: Unknown[], firstColumn: number, columns: Unknown[], weight: number): void {
    for (let u = 0, p = firstRow; u < rows.length; u++, p++) {
      for (let v = 0, q = firstColumn; v < columns.length && q <= p; v++, q++) {
        const a = rows[u].along * STRIDE + 2 * columns[v].along;
        const b = rows[u].across * STRIDE + 2 * columns[v].across;
        const re = alongProducts[a] * acrossProducts[b] - alongProducts[a + 1] * acrossProducts[b + 1];
        const im = alongProducts[a] * acrossProducts[b + 1] + alongProducts[a + 1] * acrossProducts[b];
        const scaleRe = scales[2 * p] * scales[2 * q] + scales[2 * p + 1] * scales[2 * q + 1];
        const scaleIm = scales[2 * p] * scales[2 * q + 1] - scales[2 * p + 1] * scales[2 * q];
        this.matrix[p * MAX_UNKNOWNS + q] = this.matrix[q * MAX_UNKNOWNS + p] = weight * (scaleRe * re - scaleIm * im);
      }
    }
  }

  /**
   * The damped step, in which an unknown that is `held` does not move. It is solved in place: a chip takes some 500 of
   * these small systems, and a matrix library's allocations added a third to its time.
   */
  solve(damping: number, held: boolean[]): ArrayLike<number> {
    const { size, matrix, gradient } = this;
    for (let p = 0; p < size; p++) {
      const row = p * MAX_UNKNOWNS;
      let right = held[p] ? 0 : gradient[p];
      let diagonal = matrix[row + p] * (1 + damping) || 1;
      for (let q = 0; q < p; q++) {
        let sum = held[p] || held[q] ? 0 : matrix[row + q];
        for (let k = 0; k < q; k++) sum -= factor[row + k] * factor[q * MAX_UNKNOWNS + k];
        factor[row + q] = sum *= factor[q * MAX_UNKNOWNS + q];
        diagonal -= sum * sum;
        right -= sum * step[q];
      }
      factor[row + p] = 1 / Math.sqrt(diagonal);
      step[p] = right * factor[row + p];
    }
    for (let p = size - 1; p >= 0; p--) {
      step[p] *= factor[p * MAX_UNKNOWNS + p];
      for (let q = 0; q < p; q++) step[q] -= factor[p * MAX_UNKNOWNS + q] * step[p];
    }
    return step;
  }
}

/** Σ conj(a[s]) · b[t] for each pair of terms, into [TERMS, TERMS, real and imaginary]. */
function innerProducts(a: Profile, b: Profile, out: Float64Array): void {
  const start = Math.max(a.start, b.start);
  const stop = (Math.min(a.end, b.end) - start) * STRIDE;
  const [left, right] = [a.values, b.values];
  // Two terms of `b` a pass, which halves the reads of `a`. A term that is not filled is never read back.
  for (let s = 0; s < 2 * a.terms; s += 2) {
    for (let t = 0; t < 2 * b.terms; t += 4) {
      const from = (start - a.start) * STRIDE + s;
      let re0 = 0;
      let im0 = 0;
      let re1 = 0;
      let im1 = 0;
      for (let i = from, j = (start - b.start) * STRIDE + t; i < from + stop; i += STRIDE, j += STRIDE) {
        const re = left[i];
        const im = left[i + 1];
        re0 += re * right[j] + im * right[j + 1];
        im0 += re * right[j + 1] - im * right[j];
        re1 += re * right[j + 2] + im * right[j + 3];
        im1 += re * right[j + 3] - im * right[j + 2];
      }
      out[s * TERMS + t] = re0;
      out[s * TERMS + t + 1] = im0;
      out[s * TERMS + t + 2] = re1;
      out[s * TERMS + t + 3] = im1;
    }
  }
}

/** The field's products with each cross-range term under the range value, then each range term under the cross-range value. */
function correlate({ real, imaginary, columns }: Field, along: Profile, across: Profile): void {
  const [range, cross] = [along.values, across.values];
  fieldProducts.fill(0);
  const stop = (along.end - along.start) * STRIDE;
  for (let column = across.start, c = 0; column < across.end; column++, c += STRIDE) {
    for (let term = 0; term < along.terms; term++) {
      let re = 0;
      let im = 0;
      for (let r = 2 * term, i = along.start * columns + column; r < stop; r += STRIDE, i += columns) {
        re += range[r] * real[i] + range[r + 1] * imaginary[i];
        im += range[r] * imaginary[i] - range[r + 1] * real[i];
      }
      const at = term > 0 ? STRIDE + 2 * term : 0;
      for (let t = 0; t < (term > 0 ? 2 : 2 * across.terms); t += 2) {
        fieldProducts[at + t] += cross[c + t] * re + cross[c + t + 1] * im;
        fieldProducts[at + t + 1] += cross[c + t] * im - cross[c + t + 1] * re;
      }
    }
  }
}
