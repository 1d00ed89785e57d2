// A class's atoms as tensors. A review scores many models that share their classes, so those share these too.
import { roundedLength } from '../../tensor/rounded-count.ts';
import { tf, type Tensor2D } from '../../tensor/tensorflow.ts';
import type { Views } from './class-model.ts';
import { coarseAtoms } from './coarse.ts';
import { Window } from './window.ts';

const byAtoms = new WeakMap<Float32Array, AtomTensors>();

/** Each is made when it is first needed, and lasts until the last of those who `hold` them has disposed of them. */
export class AtomTensors implements Disposable {
  readonly window: Window;
  /** With the mirror images. */
  readonly count: number;
  readonly #atoms: Float32Array;
  #holders = 0;
  #coarse?: Tensor2D;
  #full?: Tensor2D;

  static hold(views: Views): AtomTensors {
    const tensors = byAtoms.get(views.atoms) ?? new AtomTensors(views);
    byAtoms.set(views.atoms, tensors);
    tensors.#holders++;
    return tensors;
  }

  private constructor({ extent, atoms }: Views) {
    this.window = new Window(extent);
    this.count = (2 * atoms.length) / this.window.size;
    this.#atoms = atoms;
  }

  /** [count, coarse cells], padded with rows of zeros. */
  get coarse(): Tensor2D {
    return (this.#coarse ??= tf.keep(coarseAtoms(this.#atoms, this.window)));
  }

  /** [count, window samples], padded with columns of zeros. */
  get full(): Tensor2D {
    const stride = roundedLength(this.window.size);
    return (this.#full ??= tf.keep(
      tf.tensor2d(this.window.withMirrorImages(this.#atoms, stride), [this.count, stride]),
    ));
  }

  [Symbol.dispose](): void {
    if (--this.#holders > 0) return;
    this.#coarse?.dispose();
    this.#full?.dispose();
    byAtoms.delete(this.#atoms);
  }
}
