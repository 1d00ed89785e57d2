// Finds the chips that are most like a chip, at its best shift, mirrored or not, and turned by a few degrees.
import { range } from 'd3-array';
import type { Chip } from '../../imagery/chip.ts';
import { symmetricEigen } from '../../tensor/kernels.ts';
import { withTensors } from '../../tensor/scope.ts';
import { tf, type Tensor, type Tensor2D } from '../../tensor/tensorflow.ts';
import { frameOf, type Frame } from '../../preprocess/frame.ts';
import { fieldsOf, type Field } from '../registered/field.ts';
import { turned } from '../registered/turn.ts';
import { extentOf, SHIFTS, Window } from '../registered/window.ts';
import { zoomed } from '../registered/zoom.ts';
import { DescriptorIndex, type Nearest } from './descriptor-index.ts';
import { closeness, emptyNeighbours, NEIGHBOURS, type Neighbours } from './graph.ts';

/** Turning lets a chip reach its own type at the next aspects before it reaches another type at its own. */
const TURNS_DEG = [0, -6, 6, -12, 12];

/** Windows are compared in so many principal components. The rest is mostly speckle. */
const COMPONENTS = 256;

/** So many anchors, the best without any shift, are then tried at every shift. */
const CANDIDATES = 64;

/** Few enough that the candidates' components stay in the processor's cache. */
const BATCH_CHIPS = 16;

/** Views tell little of a chip whose nearest is closer than its last neighbour by less than this. */
const TELLING_GAP = 0.5;

/** Descriptors double the work, so they are used only if views tell little of this share of the first anchors. */
const UNMATCHED_SHARE = 0.2;

/** Among few anchors the last neighbour is unlike any chip, so a nearer one stands in. */
function unmatchedAmong({ cosines, energies }: Neighbours, anchorCount: number): number[] {
  const last = Math.min(Math.max(Math.floor(anchorCount / 6), NEIGHBOURS / 2), NEIGHBOURS - 1);
  return range(energies.length).filter(
    (chip) => closeness(cosines[chip * NEIGHBOURS]) - closeness(cosines[chip * NEIGHBOURS + last]) < TELLING_GAP,
  );
}

/** Copies one row of what was found, of `count` anchors, to a chip's neighbours. */
function copyRow(found: Nearest, row: number, count: number, into: Neighbours, chip: number, own: number): void {
  for (let at = row * count, rank = 0; at < (row + 1) * count && rank < NEIGHBOURS; at++) {
    if (found.anchors[at] === own) continue;
    into.anchors[chip * NEIGHBOURS + rank] = found.anchors[at];
    into.cosines[chip * NEIGHBOURS + rank++] = found.cosines[at];
  }
}

/** Chips to search among, its anchors. The first that are added set the window, so they must be a fair sample. */
export class NeighbourIndex {
  readonly #frame: Frame;
  readonly #window: Window;
  /** [window samples, 2 · components]: the components, then their mirror images. */
  readonly #basis: Tensor2D;
  /** For each turn, [anchors, components]. */
  #anchors: Tensor2D[];
  readonly #descriptors?: DescriptorIndex;

  constructor(chips: Chip[]) {
    this.#frame = zoomed(frameOf(chips.map(({ geometry }) => geometry)), chips);
    const fields = fieldsOf(chips, this.#frame);
    const window = (this.#window = new Window(extentOf(fields)));
    const turns = TURNS_DEG.map((degrees) => this.#turned(fields, degrees));
    const components = withTensors(() => {
      const rows = tf.concat(turns.map((samples) => this.#matrix(window.withMirrorImages(samples))));
      const { vectors } = symmetricEigen(tf.matMul<Tensor2D>(rows, rows, true));
      return vectors
        .transpose()
        .slice(Math.max(window.size - COMPONENTS, 0))
        .dataSync<'float32'>();
    });
    this.#basis = tf.tidy(() => this.#matrix(window.withMirrorImages(components)).transpose());
    this.#anchors = turns.map((samples) => this.#components(samples));
    const isVaried =
      unmatchedAmong(this.#searchViews(fields, range(chips.length)), chips.length).length >=
      UNMATCHED_SHARE * chips.length;
    if (isVaried) this.#descriptors = new DescriptorIndex(chips, this.#frame);
  }

  add(chips: Chip[]): void {
    const fields = fieldsOf(chips, this.#frame);
    const earlier = this.#anchors;
    this.#anchors = TURNS_DEG.map((degrees, turn) =>
      tf.tidy(() => earlier[turn].concat(this.#components(this.#turned(fields, degrees)))),
    );
    tf.dispose(earlier);
    this.#descriptors?.add(chips);
  }

  /** `own` gives each chip's place in the graph, since an anchor is not its own neighbour. */
  search(chips: Chip[], own: number[]): Neighbours {
    const neighbours = this.#searchViews(fieldsOf(chips, this.#frame), own);
    const unmatched = unmatchedAmong(neighbours, this.#anchors[0].shape[0]);
    if (!this.#descriptors || unmatched.length === 0) return neighbours;
    const count = Math.min(NEIGHBOURS + 1, this.#anchors[0].shape[0]);
    const found = this.#descriptors.search(
      unmatched.map((chip) => chips[chip]),
      unmatched.map((chip) => own[chip]),
      count,
    );
    unmatched.forEach((chip, row) => {
      copyRow(found, row, count, neighbours, chip, own[chip]);
      neighbours.isDescribed[chip] = 1;
    });
    return neighbours;
  }

  dispose(): void {
    tf.dispose([this.#basis, ...this.#anchors]);
  }

  #searchViews(fields: Field[], own: number[]): Neighbours {
    const neighbours = emptyNeighbours(fields.length);
    const { size } = this.#window;
    const memory = new Float32Array(BATCH_CHIPS * SHIFTS.length * size);

    for (let first = 0; first < fields.length; first += BATCH_CHIPS) {
      const batch = fields.slice(first, first + BATCH_CHIPS);
      const views = memory.subarray(0, batch.length * SHIFTS.length * size);
      const viewEnergies = batch.flatMap((field, i) =>
        SHIFTS.map((_, shift) => this.#window.read(field, shift, views, (i * SHIFTS.length + shift) * size)),
      );
      const found = this.#match(views, viewEnergies);
      batch.forEach((_, row) => {
        const chip = first + row;
        copyRow(found, row, found.cosines.length / batch.length, neighbours, chip, own[chip]);
        neighbours.energies[chip] = viewEnergies[row * SHIFTS.length];
        neighbours.viewCosines[chip] = neighbours.cosines[chip * NEIGHBOURS];
      });
    }
    return neighbours;
  }

  /** Takes [chips, shifts, window samples], and gives [chips, candidates], best first. */
  #match(views: Float32Array, energies: number[]): Nearest {
    const chipCount = energies.length / SHIFTS.length;
    const [anchorCount, width] = this.#anchors[0].shape;
    const count = Math.min(CANDIDATES, anchorCount);
    const bestOf = (each: (anchors: Tensor2D) => Tensor): Tensor =>
      this.#anchors.map(each).reduce((best, next) => best.maximum(next));
    return withTensors(() => {
      const gains = energies.map((energy) => energy && 1 / Math.sqrt(energy));
      const poses = this.#matrix(views)
        .matMul(this.#basis)
        .mul(tf.tensor2d(gains, [gains.length, 1]))
        .reshape([chipCount, 2 * SHIFTS.length, width]);
      const unshifted = poses.slice([0, 0], [-1, 2]).reshape([-1, width]);
      const coarse = bestOf((anchors) => unshifted.matMul(anchors, false, true));
      const { indices } = tf.topk(coarse.reshape([chipCount, 2, -1]).max(1), count, false);
      const close = bestOf((anchors) => poses.matMul(anchors.gather(indices), false, true));
      const ranked = tf.topk(close.max(1), count);
      const candidates = indices.dataSync<'int32'>();
      return {
        anchors: ranked.indices.dataSync<'int32'>().map((place, at) => candidates[at - (at % count) + place]),
        cosines: ranked.values.dataSync<'float32'>(),
      };
    });
  }

  #matrix(samples: Float32Array): Tensor2D {
    return tf.tensor2d(samples, [samples.length / this.#window.size, this.#window.size]);
  }

  /** [fields, window samples], each of unit length. */
  #turned(fields: Field[], degrees: number): Float32Array {
    const samples = new Float32Array(fields.length * this.#window.size);
    fields.forEach((field, i) => samples.set(turned(field, degrees, this.#window), i * this.#window.size));
    return samples;
  }

  #components(samples: Float32Array): Tensor2D {
    return tf.tidy(() =>
      tf.matMul<Tensor2D>(this.#matrix(samples), this.#basis.slice(0, [-1, this.#basis.shape[1] / 2])),
    );
  }
}
