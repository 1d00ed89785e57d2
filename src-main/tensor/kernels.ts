// TensorFlow kernels that tfjs does not wrap. They have no gradients.
import type { NodeJSKernelBackend } from '@tensorflow/tfjs-node-gpu/dist/nodejs_kernel_backend.js';
import type { TFEOpAttr } from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding.js';
import { tf, type Tensor, type Tensor1D, type Tensor2D, type Tensor3D } from './tensorflow.ts';

const backend = tf.backend() as NodeJSKernelBackend;
const { binding } = backend;

const float32: TFEOpAttr = { name: 'T', type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT };
const flag = (name: string, value: boolean): TFEOpAttr => ({ name, type: binding.TF_ATTR_BOOL, value });

function run(kernel: string, attributes: TFEOpAttr[], inputs: Tensor[], outputCount = 1): Tensor[] {
  return backend.executeMultipleOutputs(kernel, [float32, ...attributes], inputs, outputCount);
}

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
  return `${backend.isUsingGpuDevice ? 'GPU' : 'CPU'}, TensorFlow ${String(binding.TF_Version)}`;
}
