// Importing this file loads native TensorFlow, whose calls block. The app does so only in the compute process.
import type * as TensorFlow from '@tensorflow/tfjs-node-gpu';
import { createRequire, flushCompileCache } from 'node:module';
import util from 'node:util';
import { messageOf, UserError } from '../errors.ts';
import { isFromInstaller } from '../program.ts';

// libtensorflow reads these as it loads. oneDNN doubles the speed of training, and is off by default on many processors.
process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
process.env.TF_CPP_MIN_LOG_LEVEL ??= '3';

// The binding still calls these two, which Node has removed or deprecated.
Object.assign(util, {
  isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  isArray: Array.isArray,
});

function load(): typeof TensorFlow {
  try {
    return createRequire(import.meta.url)('@tensorflow/tfjs-node-gpu') as typeof TensorFlow;
  } catch (error) {
    const cause = messageOf(error).split('\n')[0].trim();
    const doctor = isFromInstaller() ? 'Click the device in the status bar' : 'Run `trihedral doctor`';
    throw new UserError(
      `TensorFlow could not be loaded, so nothing can be learned or recognised. ${doctor} to see how to mend that. (${cause})`,
    );
  }
}

export const tf = load();
tf.enableProdMode();
// The compute process ends by being killed, which would be too late for this.
flushCompileCache();

export type { Tensor, Tensor1D, Tensor2D, Tensor3D, Tensor4D } from '@tensorflow/tfjs-node-gpu';
