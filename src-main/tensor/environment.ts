import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

/**
 * The variables with which a process must be started if it is to load TensorFlow. Node binds the system's C++ runtime
 * as it starts, and that may be too old for libtensorflow, so set-up puts the right one beside the binding.
 */
export function tensorflowEnvironment(): Record<string, string> {
  const folders = createRequire(import.meta.url).resolve.paths('@tensorflow/tfjs-node-gpu') ?? [];
  const packages = folders.find((folder) => existsSync(join(folder, '@tensorflow')));
  if (!packages) return {};
  const binding = join(packages, '@tensorflow', 'tfjs-node-gpu', 'lib', 'napi-v8');
  return { LD_LIBRARY_PATH: [binding, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter) };
}
