// Feeds damaged files to the parsers, and stops at the first that is not read or refused within the caps.
// The tests run it briefly. For a long run: node test/imagery/fuzz/main.ts --runs 20000 --seed 2
import { randomLcg } from 'd3-random';
import assert from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { planImport } from '../../../src-main/imagery/datasets/plan.ts';
import { inspectImage } from '../../../src-main/imagery/inspect.ts';
import { readChipFile, UnreadableImage } from '../../../src-main/imagery/open.ts';
import { treeOf } from '../datasets/tree.ts';
import { mutated } from './mutate.ts';
import { IMAGES, SETS } from './originals.ts';

const MAX_CPU_SECONDS = 1;
const MAX_MEMORY_MB = 600;

const { values: options, positionals: only } = parseArgs({
  options: { runs: { type: 'string', default: '80' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});

async function readsImage(path: string) {
  try {
    await inspectImage(path, []);
    const { width, height, values } = await readChipFile(path);
    assert.equal(values.length, width * height);
    return true;
  } catch (error) {
    if (error instanceof UnreadableImage) return false;
    throw error;
  }
}

async function readsSet(path: string) {
  const { items, rejected } = await planImport([join(path, '..')]);
  for (const { label, box } of items.flatMap(({ objects = [] }) => objects)) {
    const [x0, y0, x1, y1] = box;
    assert(label && 0 <= x0 && x0 < x1 && x1 <= 6 && 0 <= y0 && y0 < y1 && y1 <= 5, `${label} at ${box}`);
  }
  return rejected.length === 0;
}

const targets = [
  ...Object.entries(IMAGES).map(([name, image]) => ({ name, files: { image }, reads: readsImage })),
  ...Object.entries(SETS).map(([name, set]) => ({ name, files: { ...set, 'scene.png': IMAGES.PNG }, reads: readsSet })),
];

for (const { name, files, reads } of targets.filter(({ name }) => only.length === 0 || only.includes(name))) {
  const [[fileName, original]] = Object.entries(files);
  const folder = treeOf(files);
  const path = join(folder, fileName);
  // After a crash or a hang, the file that caused it is still there.
  console.error(`${name}: ${path}`);
  assert(await reads(path));
  const random = randomLcg(Number(options.seed));
  let [refused, slowestSeconds] = [0, 0];
  for (let run = 0; run < Number(options.runs); run++) {
    writeFileSync(path, mutated(Buffer.from(original), random));
    const before = process.threadCpuUsage();
    if (!(await reads(path))) refused++;
    const { user, system } = process.threadCpuUsage(before);
    slowestSeconds = Math.max(slowestSeconds, (user + system) / 1e6);
    assert(slowestSeconds < MAX_CPU_SECONDS, `it took ${slowestSeconds} s`);
    assert(process.resourceUsage().maxRSS / 1024 < MAX_MEMORY_MB, 'it took too much memory');
  }
  writeFileSync(path, original);
  assert(await reads(path), 'damaged files have spoilt the decoder');
  rmSync(folder, { recursive: true });
  console.log(JSON.stringify({ name, runs: Number(options.runs), refused, slowestSeconds }));
}
