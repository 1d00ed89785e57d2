import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import manifest from './package.json' with { type: 'json' };

/** These are plain JavaScript in many small files. Bundled, they halve the time that a short command takes. */
const bundled = Object.keys(manifest.dependencies).filter((name) =>
  /^(@commander-js\/|@orpc\/|d3-|(birpc|commander|env-paths|fast-xml-parser|geotiff|hono|lru-cache|p-map|yaml|zod)$)/.test(
    name,
  ),
);

export default defineConfig({
  main: {
    build: {
      externalizeDeps: { exclude: bundled },
      rolldownOptions: {
        input: {
          electron: 'src-main/hosts/electron/main.ts',
          cli: 'src-main/hosts/cli/main.ts',
          'compute-process': 'src-main/jobs/compute-process.ts',
          'worker-thread': 'src-main/jobs/worker-thread.ts',
          'bulk-thread': 'src-main/workflows/bulk/bulk-thread.ts',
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
