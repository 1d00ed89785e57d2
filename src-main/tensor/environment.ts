import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';

/**
 * The variables with which a process must be started if it is to load TensorFlow. Node binds the system's C++ runtime
 * as it starts, and that may be too old for libtensorflow, so set-up puts the right one beside the binding.
 */
export function tensorflowEnvironment(): Record<string, string> {
  const tfjs = dirname(createRequire(import.meta.url).resolve('@tensorflow/tfjs-node-gpu/package.json'));
  return {
    LD_LIBRARY_PATH: [join(tfjs, 'lib', 'napi-v8'), process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
  };
}
