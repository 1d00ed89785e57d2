import js from '@eslint/js';
import importX from 'eslint-plugin-import-x';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import noImportCycle from './build/no-import-cycle.js';

/** The folders of src-main. Each may import only from those after it. */
const layers = [
  'hosts',
  'workflows',
  'jobs',
  'store',
  'evaluation',
  'recognition',
  'grouping',
  'change',
  'detection',
  'scattering',
  'preprocess',
  'imagery',
  'tensor',
].map((layer) => `src-main/${layer}`);
const engines = layers.slice(layers.indexOf('src-main/evaluation'));

/** The same for the folders of the page. */
const pageLayers = [
  'shell',
  'start',
  'demo',
  'update',
  'models',
  'evaluation',
  'sites',
  'scenes',
  'chips',
  'scattering',
  'importing',
  'labelling',
  'components',
  'core',
].map((layer) => `src-renderer/${layer}`);

const oneWay = (order) => order.slice(1).map((target, index) => ({ target, from: order.slice(0, index + 1) }));

const zones = [
  ...oneWay(layers),
  ...oneWay(pageLayers),
  {
    target: engines,
    from: 'src-preload',
    except: ['./shared'],
  },
  { target: ['src-renderer', 'src-preload'], from: 'src-main' },
  { target: ['src-main', 'src-preload'], from: 'src-renderer' },
];

const onlyIn = (folder, name) => ({ name, message: `Only ${folder} may import it.`, allowTypeImports: true });
const confined = {
  'src-main/store': 'better-sqlite3',
  'src-main/hosts/electron': 'electron',
  'src-main/tensor': '@tensorflow/tfjs-node-gpu',
};
const barImports = (except, patterns = []) => ({
  '@typescript-eslint/no-restricted-imports': [
    'error',
    {
      paths: Object.entries(confined)
        .filter(([folder]) => folder !== except)
        .map(([folder, name]) => onlyIn(folder, name)),
      patterns,
    },
  ],
});

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['test/**', '*.config.ts'], extends: [ts.configs.recommended] },
  {
    files: ['src-*/**/*.{ts,svelte}'],
    extends: [ts.configs.recommendedTypeChecked, ts.configs.stylistic],
    languageOptions: {
      parserOptions: { project: ['tsconfig.json', 'src-renderer/tsconfig.json'], extraFileExtensions: ['.svelte'] },
    },
    plugins: { 'import-x': importX, own: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      // An indexed loop over a typed array is several times faster than for-of.
      '@typescript-eslint/prefer-for-of': 'off',
      '@typescript-eslint/consistent-type-definitions': 'off',
      'import-x/no-restricted-paths': ['error', { zones }],
      'own/no-import-cycle': 'error',
      ...barImports(),
    },
  },
  ...Object.keys(confined).map((folder) => ({ files: [`${folder}/**/*.ts`], rules: barImports(folder) })),
  { files: ['src-preload/bridge.ts'], rules: barImports('src-main/hosts/electron') },
  { files: ['src-renderer/**/*.{ts,svelte}'], rules: barImports(undefined, ['node:*']) },
  svelte.configs.recommended,
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    // svelte-check covers types here; ESLint cannot see those of components.
    extends: [ts.configs.disableTypeChecked],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: { 'prefer-const': 'off' },
  },
);
