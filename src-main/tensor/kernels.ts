// TensorFlow kernels that tfjs does not wrap. They have no gradients.
import { backend, flag, run } from './native.ts';
import { tf, type Tensor1D, type Tensor2D, type Tensor3D } from './tensorflow.ts';

/** Of a symmetric [n, n] matrix: eigenvalues [n] in rising order, and eigenvectors as the columns of [n, n]. */
export function symmetricEigen(matrix: Tensor2D): { values: Tensor1D; vectors: Tensor2D } {
  const [values, vectors] = run('SelfAdjointEigV2', [flag('compute_v', true)], [matrix], 2);
  return { values: values as Tensor1D, vectors: vectors as Tensor2D };
}

/** X such that `matrix` [n, n] times X is `rightSide` [n, k], or that for each of a stack of them. */
export function solve<Matrix extends Tensor2D | Tensor3D>(matrix: Matrix, rightSide: Matrix): Matrix {
  return run('MatrixSolve', [flag('adjoint', false)], [matrix, rightSide])[0] as Matrix;
}

/** L⁻¹, where L Lᵀ is the positive definite `covariance` [n, n]. Vectors times its transpose have unit covariance. */
export function whitening(covariance: Tensor2D): Tensor2D {
  const [lower] = run('Cholesky', [], [covariance]);
  const attributes = [flag('lower', true), flag('adjoint', false)];
  return run('MatrixTriangularSolve', attributes, [lower, identity(lower.shape[0])])[0] as Tensor2D;
}

/** [size, size]. `tf.eye` fills it in JavaScript. */
export function identity(size: number): Tensor2D {
  return run('MatrixDiag', [], [tf.ones([size])])[0] as Tensor2D;
}

export function computeDevice(): string {
  return `${backend.isUsingGpuDevice ? 'GPU' : 'CPU'}, TensorFlow ${String(backend.binding.TF_Version)}`;
}
