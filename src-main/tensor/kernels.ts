// TensorFlow kernels that tfjs does not wrap. They have no gradients.
import { backend, flag, run } from './native.ts';
import type { Tensor1D, Tensor2D, Tensor3D } from './tensorflow.ts';

/** Of a symmetric [n, n] matrix: eigenvalues [n] in rising order, and eigenvectors as the columns of [n, n]. */
export function symmetricEigen(matrix: Tensor2D): { values: Tensor1D; vectors: Tensor2D } {
  const [values, vectors] = run('SelfAdjointEigV2', [flag('compute_v', true)], [matrix], 2);
  return { values: values as Tensor1D, vectors: vectors as Tensor2D };
}

/** X such that `matrix` [n, n] times X is `rightSide` [n, k], or that for each of a stack of them. */
export function solve<Matrix extends Tensor2D | Tensor3D>(matrix: Matrix, rightSide: Matrix): Matrix {
  return run('MatrixSolve', [flag('adjoint', false)], [matrix, rightSide])[0] as Matrix;
}

export function computeDevice(): string {
  return `${backend.isUsingGpuDevice ? 'GPU' : 'CPU'}, TensorFlow ${String(backend.binding.TF_Version)}`;
}
