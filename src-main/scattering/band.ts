/** The spatial frequencies that an image holds along one axis, about zero. */
export interface Band {
  /** In cycles per pixel, at most 1. */
  width: number;
  /** The weighting is 1 + taper[0] cos 2πν + taper[1] cos 4πν + …, for ν from −1/2 to 1/2 across the band. */
  taper: number[];
}

/** Taylor weighting with −35 dB sidelobes and n̄ = 4, the commonest in spotlight imagery. */
export const TAYLOR_TAPER = [0.6838, -0.03, 0.0075];

/** The weighting at `place`, from −1/2 to 1/2 across the band. Its mean is 1. */
export function weightAt({ taper }: Band, place: number): number {
  return taper.reduce((sum, term, index) => sum + term * Math.cos(2 * Math.PI * (index + 1) * place), 1);
}

/** The positive half of a Gauss-Legendre rule across a band, with the taper in its weights. */
interface Quadrature {
  frequencies: Float64Array;
  weights: Float64Array;
  /** 2 cos 2πk and sin 2πk, which step a wave from one pixel to the next. */
  twiceCosines: Float64Array;
  sines: Float64Array;
}

const quadratures = new WeakMap<Band, Quadrature[]>();

/** A rule that is exact for waves from up to `distance` pixels away. */
export function quadratureOf(band: Band, distance: number): Quadrature {
  const pairs = Math.ceil((Math.PI / 4) * (band.width * distance + band.taper.length)) + 1;
  let rules = quadratures.get(band);
  if (!rules) quadratures.set(band, (rules = []));
  if (rules[pairs]) return rules[pairs];

  const order = 2 * pairs;
  const frequencies = new Float64Array(pairs);
  const weights = new Float64Array(pairs);
  for (let k = 0; k < pairs; k++) {
    let node = Math.cos((Math.PI * (k + 0.75)) / (order + 0.5));
    let slope = 0;
    for (let step = 0; step < 3; step++) {
      let [legendre, before] = [node, 1];
      for (let n = 2; n <= order; n++) {
        const next = ((2 * n - 1) * node * legendre - (n - 1) * before) / n;
        before = legendre;
        legendre = next;
      }
      slope = (order * (node * legendre - before)) / (node * node - 1);
      node -= legendre / slope;
    }
    frequencies[k] = (node * band.width) / 2;
    weights[k] = weightAt(band, node / 2) / ((1 - node * node) * slope * slope);
  }
  const twiceCosines = frequencies.map((frequency) => 2 * Math.cos(2 * Math.PI * frequency));
  const sines = frequencies.map((frequency) => Math.sin(2 * Math.PI * frequency));
  return (rules[pairs] = { frequencies, weights, twiceCosines, sines });
}
