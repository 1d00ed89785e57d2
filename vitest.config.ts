import { defineConfig } from 'vitest/config';
import { tensorflowEnvironment } from './src-main/tensor/environment.ts';

Object.assign(process.env, tensorflowEnvironment());

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // TensorFlow's binding cannot be loaded in a worker thread.
    pool: 'forks',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
