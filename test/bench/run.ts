import { Argument, program } from 'commander';
import { cpus } from 'node:os';
import { hasData } from '../support/data.ts';
import type { Benchmark, Figure } from './benchmark.ts';

/** A benchmark is one file with a default export, and one line here. */
const benchmarks: Record<string, { needsData: boolean; load(): Promise<{ default: Benchmark }> }> = {
  loop: { needsData: true, load: () => import('./loop.ts') },
  scale: { needsData: false, load: () => import('./scale.ts') },
  features: { needsData: false, load: () => import('./features.ts') },
  review: { needsData: true, load: () => import('./review.ts') },
  grouping: { needsData: true, load: () => import('./grouping.ts') },
  learning: { needsData: true, load: () => import('./learning.ts') },
  training: { needsData: true, load: () => import('./training.ts') },
  scattering: { needsData: false, load: () => import('./scattering.ts') },
  viewer: { needsData: true, load: () => import('./viewer.ts') },
  discovery: { needsData: true, load: () => import('./discovery.ts') },
  'discovery-large': { needsData: false, load: () => import('./discovery-large.ts') },
  suggestions: { needsData: true, load: () => import('./suggestions.ts') },
  grid: { needsData: false, load: () => import('./grid.ts') },
  changes: { needsData: true, load: () => import('./changes.ts') },
  sites: { needsData: false, load: () => import('./sites.ts') },
  formats: { needsData: true, load: () => import('./formats.ts') },
  detection: { needsData: true, load: () => import('./detection.ts') },
  detector: { needsData: true, load: () => import('./detector.ts') },
  'detector-few': { needsData: true, load: () => import('./detector-few.ts') },
  'detector-speed': { needsData: true, load: () => import('./detector-speed.ts') },
};

program
  .name('npm run bench --')
  .addArgument(new Argument('[names...]', 'the benchmarks to run (default: all)').choices(Object.keys(benchmarks)))
  .option('--peer-dictionary <command>', 'is given a class folder, and prints {"seconds"}')
  .option('--peer-resnet <command>', 'prints {"trainChipsPerSecond", "inferChipsPerSecond"}')
  .option(
    '--peer-detector <command>',
    'is given SSDD and a count of steps, and prints {"trainSeconds", "megapixelsPerSecond"}',
  )
  .parse();

const { peerDictionary, peerResnet, peerDetector } = program.opts();

function report({ name, value, unit, goal = '' }: Figure) {
  const figure = `${value.toLocaleString('en', { maximumSignificantDigits: 4 })} ${unit}`;
  console.log(`  ${name.padEnd(68)} ${figure.padStart(20)}  ${goal}`);
}

console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of program.args.length > 0 ? program.args : Object.keys(benchmarks)) {
  const { needsData, load } = benchmarks[name];
  if (needsData && !hasData) {
    console.log(`${name}: skipped, since TRIHEDRAL_DATA names no folder`);
    continue;
  }
  console.log(name);
  await (
    await load()
  ).default({ peers: { dictionary: peerDictionary, resnet: peerResnet, detector: peerDetector }, report });
}
