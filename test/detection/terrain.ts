// Generated scenes that are harder than plain speckle: spiky sea, a coast with a town on it, and ships of any size.
import { randomGamma, randomLcg, randomNormal } from 'd3-random';

/** Gamma-distributed with a mean of 1, and smooth over `side` pixels. The smaller `shape`, the spikier. */
function textureOf(size, side, shape, random) {
  const across = Math.ceil(size / side) + 2;
  const knots = Float32Array.from({ length: across ** 2 }, randomGamma.source(random)(shape, 1 / shape));
  return (x, y) => {
    const [u, v] = [(x / side) % 1, (y / side) % 1];
    const at = Math.floor(y / side) * across + Math.floor(x / side);
    const along = (knot) => knots[knot] * (1 - u) + knots[knot + 1] * u;
    return along(at) * (1 - v) + along(at + across) * v;
  };
}

/** Unit-power speckle whose grains are `grainPx` wide, as in an image that is sampled finer than its resolution. */
function speckleOf(size, grainPx, random) {
  const normal = randomNormal.source(random)(0, Math.SQRT1_2 / grainPx);
  const stride = size + grainPx;
  const [re, im] = [0, 1].map(() => {
    const white = Float32Array.from({ length: stride ** 2 }, normal);
    for (const step of [1, stride]) {
      for (let i = 0; i < white.length - grainPx * step; i++) {
        for (let k = 1; k < grainPx; k++) white[i] += white[i + k * step];
      }
    }
    return white;
  });
  return (x, y) => re[y * stride + x] ** 2 + im[y * stride + x] ** 2;
}

/**
 * Ships `lengthPx` long at any heading, `contrastDb` above K-distributed sea, one in each square of a grid. With
 * `coast`, the left third is land, 8 dB above the sea, with a town in its upper half.
 */
export function seaScene({
  lengthPx = 40,
  contrastDb = 15,
  shape = 8,
  grainPx = 1,
  coast = false,
  squares = 8,
  seed = 1,
}) {
  const random = randomLcg(seed);
  const square = Math.max(128, 2 * lengthPx);
  const size = square * squares;
  const [sea, land, town, hull] = [
    [6 * grainPx, shape],
    [10, 2],
    [4, 0.15],
    [Math.max(lengthPx / 12, 2), 1],
  ].map(([side, spikiness]) => textureOf(size, side, spikiness, random));
  const shoreAt = (y) => (coast ? size / 3 + 40 * Math.sin(y / 70) : -square);
  const groundAt = (x, y) => 6 * land(x, y) + (y < size / 2 ? 30 * town(x, y) : 0);
  const power = new Float32Array(size ** 2).map((_, i) => {
    const [x, y] = [i % size, Math.floor(i / size)];
    return x < shoreAt(y) ? groundAt(x, y) : sea(x, y);
  });

  const objects = [];
  for (let top = 0; top < size; top += square) {
    for (let left = 0; left < size; left += square) {
      const [cx, cy] = [left, top].map((start) => start + square / 2 + (random() - 0.5) * (square - 1.4 * lengthPx));
      if (cx < shoreAt(cy) + lengthPx) continue;
      const heading = Math.PI * random();
      const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
      const box = [size, size, 0, 0];
      for (let y = top; y < top + square; y++) {
        for (let x = left; x < left + square; x++) {
          const [along, abeam] = [(x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin];
          if (Math.abs(along) > lengthPx / 2 || Math.abs(abeam) > Math.max(lengthPx / 10, 1.5)) continue;
          power[y * size + x] += 10 ** (contrastDb / 10) * hull(x, y);
          box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), y + 1);
        }
      }
      objects.push({ box });
    }
  }
  const speckle = speckleOf(size, grainPx, random);
  const values = power.map((mean, i) => 100 * Math.sqrt(mean * speckle(i % size, Math.floor(i / size))));
  return { width: size, height: size, values, objects };
}
