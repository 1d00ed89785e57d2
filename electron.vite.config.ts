import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          electron: 'src-main/hosts/electron/main.ts',
          cli: 'src-main/hosts/cli/main.ts',
          'compute-process': 'src-main/jobs/compute-process.ts',
          'worker-thread': 'src-main/jobs/worker-thread.ts',
        },
        // One flat folder, so that any module finds the entry points beside it.
        output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
        preserveEntrySignatures: 'exports-only',
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script must be one CommonJS file.
      rolldownOptions: { input: 'src-preload/bridge.ts', output: { format: 'cjs', entryFileNames: 'bridge.cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: false })],
    build: { minify: true, rolldownOptions: { input: 'src-renderer/index.html' } },
  },
});
