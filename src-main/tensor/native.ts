// Calls a TensorFlow kernel by its own name, past tfjs.
import type { NodeJSKernelBackend } from '@tensorflow/tfjs-node-gpu/dist/nodejs_kernel_backend.js';
import type { TFEOpAttr } from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding.js';
import { tf, type Tensor } from './tensorflow.ts';

export const backend = tf.backend() as NodeJSKernelBackend;
const { binding } = backend;

export const float32 = (name: string): TFEOpAttr => ({ name, type: binding.TF_ATTR_TYPE, value: binding.TF_FLOAT });
export const int32 = (name: string): TFEOpAttr => ({ name, type: binding.TF_ATTR_TYPE, value: binding.TF_INT32 });
export const flag = (name: string, value: boolean): TFEOpAttr => ({ name, type: binding.TF_ATTR_BOOL, value });
export const integers = (name: string, value: number[]): TFEOpAttr => ({ name, type: binding.TF_ATTR_INT, value });
export const real = (name: string, value: number): TFEOpAttr => ({ name, type: binding.TF_ATTR_FLOAT, value });
export const text = (name: string, value: string): TFEOpAttr => ({ name, type: binding.TF_ATTR_STRING, value });
export const shape = (name: string, value: number[]): TFEOpAttr => ({ name, type: binding.TF_ATTR_SHAPE, value });

/** For a kernel whose element type is its attribute `T`. */
export function run(kernel: string, attributes: TFEOpAttr[], inputs: Tensor[], outputCount = 1): Tensor[] {
  return backend.executeMultipleOutputs(kernel, [float32('T'), ...attributes], inputs, outputCount);
}
