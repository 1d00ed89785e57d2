// Winograd's minimal filtering, F(4×4, 3×3). It takes a quarter of the multiplications of a direct convolution, and
// each of its steps is one gather or one matrix product. TensorFlow's CPU kernels have no such path.
import { cross } from 'd3-array';
import { backend, float32, int32, run } from './native.ts';
import { tf, type Tensor, type Tensor2D, type Tensor4D } from './tensorflow.ts';

/** A tile of 4 × 4 outputs is made from a patch of 6 × 6 inputs. */
const TILE = 4;
const PATCH = 6;

/** Below these the transforms cost more than they save. */
const MIN_CHANNELS = 64;
const MIN_TILES = 16;

// The transforms along one axis, for the points 0, ±1, ±2 and infinity (Lavin and Gray, 2016).
const INPUT = [
  [4, 0, -5, 0, 1, 0],
  [0, -4, -4, 1, 1, 0],
  [0, 4, -4, -1, 1, 0],
  [0, -2, -1, 2, 1, 0],
  [0, 2, -1, -2, 1, 0],
  [0, 4, 0, -5, 0, 1],
];
const FILTER = [
  [1 / 4, 0, 0],
  [-1 / 6, -1 / 6, -1 / 6],
  [-1 / 6, 1 / 6, -1 / 6],
  [1 / 24, 1 / 12, 1 / 6],
  [1 / 24, -1 / 12, 1 / 6],
  [0, 0, 1],
];
const OUTPUT = [
  [1, 0, 0, 0],
  [1, 1, 1, 1],
  [1, -1, 1, -1],
  [1, 2, 4, 8],
  [1, -2, 4, -8],
  [0, 0, 0, 1],
];

/** [PATCH², pixels]: the transform along both axes. */
const squared = (transform: number[][]): number[][] =>
  cross(transform, transform, (down, across) => cross(down, across, (a, b) => a * b));
const [OF_PATCH, OF_FILTER, OF_TILE] = [INPUT, FILTER, OUTPUT].map(squared);

const BACK = true;

/** Applies a transform, or its transpose, to the first axis of [pixels or points, rows, columns]. */
function transformed(transform: number[][], values: Tensor, back = false): Tensor {
  const [first, ...rest] = values.shape;
  return tf.tidy(() =>
    tf
      .tensor2d(transform)
      .matMul(values.reshape([first, -1]), back)
      .reshape([-1, ...rest]),
  );
}

/** The place of what lies past an image's edge. */
const OUTSIDE = -1;

/**
 * [side², tiles + 1]: for the square of `side` about each tile, the place of each of its pixels among all the batch's.
 * The last tile is empty. Without it, rows would lie a power of two apart and push each other out of the cache.
 */
function placesOf([chips, rows, columns]: number[], side: number): Int32Array {
  const places = new Int32Array(side * side * ((chips * rows * columns) / TILE ** 2 + 1)).fill(OUTSIDE);
  for (let pixel = 0, next = 0; pixel < side * side; pixel++, next++) {
    const down = Math.floor(pixel / side) - (side - TILE) / 2;
    const across = (pixel % side) - (side - TILE) / 2;
    for (let chip = 0; chip < chips; chip++) {
      for (let y = down; y < rows + down; y += TILE) {
        for (let x = across; x < columns + across; x += TILE, next++) {
          if (y >= 0 && y < rows && x >= 0 && x < columns) places[next] = (chip * rows + y) * columns + x;
        }
      }
    }
  }
  return places;
}

/** `tf.gather` would first check each place in JavaScript. */
function picked(rows: Tensor, places: Int32Array): Tensor {
  const types = [float32('Tparams'), int32('Tindices')];
  return backend.executeSingleOutput('Gather', types, [rows, tf.tensor1d(places, 'int32')]);
}

/** From an image [chips, rows, columns, channels] to [side², tiles + 1, channels]. */
function squaresOf(image: Tensor, side: number): Tensor {
  const pixels = image.reshape<Tensor2D>([-1, image.shape[3]!]);
  const [count, channels] = pixels.shape;
  // Only patches need zeros outside: the empty tile's own values are multiplied by its patch, or dropped.
  const padded = side === PATCH ? tf.concat([pixels, tf.zeros([1, channels])]) : pixels;
  const blank = side === PATCH ? count : 0;
  const places = placesOf(image.shape, side);
  for (let i = 0; i < places.length; i++) if (places[i] === OUTSIDE) places[i] = blank;
  return picked(padded, places).reshape([side * side, -1, channels]);
}

/** The transpose of `squaresOf`: an image of this shape, in which squares add up where they overlap. */
function imageOf(squares: Tensor, side: number, [chips, rows, columns]: number[]): Tensor {
  const count = chips * rows * columns;
  const places = placesOf([chips, rows, columns], side);
  const pixels = squares.reshape([places.length, -1]);
  if (side === TILE) {
    const sources = new Int32Array(count);
    for (let i = 0; i < places.length; i++) if (places[i] !== OUTSIDE) sources[places[i]] = i;
    return picked(pixels, sources).reshape([chips, rows, columns, -1]);
  }
  const inputs = [pixels, tf.tensor1d(places, 'int32'), tf.scalar(count, 'int32')];
  const [sums] = run('UnsortedSegmentSum', [int32('Tindices'), int32('Tnumsegments')], inputs);
  return sums.reshape([chips, rows, columns, -1]);
}

const winograd = tf.customGrad((...inputs) => {
  const [x, filter, save] = inputs as [Tensor4D, Tensor4D, (tensors: Tensor[]) => void];
  const [imageShape, filterShape] = [x.shape, filter.shape];
  const patches = tf.tidy(() => transformed(OF_PATCH, squaresOf(x, PATCH)));
  const filters = transformed(OF_FILTER, filter.reshape([9, ...filterShape.slice(2)]));
  save([patches, filters]);
  const gradFunc = (dy: Tensor, [savedPatches, savedFilters]: Tensor[]): Tensor[] =>
    tf.tidy(() => {
      const dProducts = tf.tidy(() => transformed(OF_TILE, squaresOf(dy, TILE)));
      const dPatches = tf.tidy(() => transformed(OF_PATCH, dProducts.matMul(savedFilters, false, true), BACK));
      const dFilter = transformed(OF_FILTER, savedPatches.matMul(dProducts, true), BACK);
      return [imageOf(dPatches, PATCH, imageShape), dFilter.reshape(filterShape)];
    });
  return { value: imageOf(transformed(OF_TILE, patches.matMul(filters), BACK), TILE, imageShape), gradFunc };
});

/** `conv2d` with zero padding, by the faster of two ways. A GPU's own library makes that choice itself. */
export function convolve(x: Tensor4D, filter: Tensor4D, stride: number): Tensor4D {
  const [chips, rows, columns, channels] = x.shape;
  const fits = stride === 1 && filter.shape[0] === 3 && rows % TILE === 0 && columns % TILE === 0;
  const pays = channels >= MIN_CHANNELS && (chips * rows * columns) / TILE ** 2 >= MIN_TILES;
  return fits && pays && !backend.isUsingGpuDevice
    ? (winograd(x, filter) as Tensor4D)
    : x.conv2d(filter, stride, 'same');
}
