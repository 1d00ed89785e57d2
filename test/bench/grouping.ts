// Grouping beside importing, on 50,000 chips.
import { range } from 'd3-array';
import { globSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { Engines } from '../../src-main/jobs/engines.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { groupChips } from '../../src-main/workflows/labels/group-chips.ts';
import { runImport } from '../../src-main/workflows/imports/import.ts';
import { dataPath, scratchFolder } from '../support/data.ts';
import { writePng } from '../support/image-writers.ts';
import { newProject } from '../support/projects.ts';
import type { Benchmark } from './benchmark.ts';
import { secondsOf } from './measure.ts';

/** Each chip mirrored and turned in all eight ways: real chips that repeat no other, which is the hardest for the search. */
async function writeTurned(folder: string) {
  for (const [index, path] of globSync(dataPath('mstar-{soc,scene}', '*', '*', '*')).entries()) {
    const { width, height, values } = await readChipFile(path);
    const side = Math.min(width, height);
    const into = join(folder, `class ${index % 10}`);
    mkdirSync(into, { recursive: true });
    for (const way of range(8)) {
      const turned = new Uint8Array(side * side);
      for (let y = 0; y < side; y++) {
        for (let x = 0; x < side; x++) {
          const u = way & 1 ? side - 1 - x : x;
          const v = way & 2 ? side - 1 - y : y;
          turned[y * side + x] = values[way & 4 ? u * width + v : v * width + u];
        }
      }
      writePng(join(into, `${index}-${way}.png`), { width: side, height: side, values: turned });
    }
  }
  return folder;
}

const grouping: Benchmark = async ({ report }) => {
  const folder = await writeTurned(scratchFolder());
  await using engines = new Engines();
  const project = newProject();
  for (const path of [folder, dataPath('mstar-depression', 'test', '2S1')]) {
    let imported = 0;
    const importing = await secondsOf(
      async () => ({ imported } = await runImport(engines.workers, project, { paths: [path] }, UNWATCHED)),
    );
    const delay = monitorEventLoopDelay();
    delay.enable();
    const seconds = await secondsOf(() => groupChips(engines.workers, project, UNWATCHED));
    delay.disable();
    const chips = `${imported} ${path === folder ? '' : 'more '}chips`;
    report({ name: `import ${chips}`, value: importing, unit: 's' });
    report({ name: `group ${chips}`, value: seconds, unit: 's', goal: path === folder ? 'under that' : undefined });
    report({ name: 'the longest that grouping holds the main thread', value: delay.max / 1e6, unit: 'ms' });
  }
  project[Symbol.dispose]();
  for (const path of [folder, project.path]) rmSync(path, { recursive: true });
};

export default grouping;
