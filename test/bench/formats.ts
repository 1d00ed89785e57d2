import { median } from 'd3-array';
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { dataPath, scratchFolder } from '../support/data.ts';
import type { Benchmark } from './benchmark.ts';
import { measured } from './measure.ts';

const SMALL_FILES = ['grey-as-rgb.jpg', 'grey16.png', 'utm-north.tif', 'sicd-re16i.nitf', 'sample-v73.mat'];
const BAD_FILES = ['truncated.tif', 'declares-200000-square.tif', 'phoenix-truncated.015'];
const REPEATS = 5;
const COPIES = 10;

/** Each copy of a JPEG has other pixels, since one entry of its quantisation table is raised. */
function writeCopies(from: string, to: string) {
  for (const name of globSync('*/*/*', { cwd: from })) {
    const jpeg = readFileSync(join(from, name));
    const entry = jpeg.indexOf(Buffer.of(0xff, 0xdb)) + 6;
    mkdirSync(dirname(join(to, name)), { recursive: true });
    for (let copy = 0; copy < COPIES; copy++, jpeg[entry]++) writeFileSync(join(to, `${name}.${copy}.jpg`), jpeg);
  }
  return to;
}

/** Whole commands, with their start-up. */
const formats: Benchmark = async ({ report }) => {
  for (const name of [...SMALL_FILES, ...BAD_FILES]) {
    const runs = [];
    for (let run = 0; run < REPEATS; run++) runs.push(await measured('inspect', dataPath('formats/made', name)));
    const isBad = BAD_FILES.includes(name);
    if (runs[0].printed.length !== (isBad ? 0 : 1)) throw new Error(`inspect is wrong about ${name}.`);
    report({
      name: `inspect ${isBad ? 'refuses' : 'describes'} ${name}, in ${Math.round(runs[0].megabytes)} MB`,
      value: median(runs, ({ seconds }) => seconds),
      unit: 's',
      goal: isBad ? 'under 1' : 'under 0.3',
    });
  }

  const folder = scratchFolder();
  const chips = dataPath('mstar-soc');
  const sets = [chips, writeCopies(chips, join(folder, 'copies')), dataPath('scenes', 'aircraft')];
  for (const [index, set] of sets.entries()) {
    const { seconds, megabytes, printed } = await measured(
      'import',
      set,
      '--project',
      join(folder, `${index}.trihedral`),
    );
    const [{ imported, scenes }] = printed;
    const name = `import ${imported} chips${scenes > 0 ? ` from ${scenes} annotated scenes` : ''}`;
    report({ name, value: seconds, unit: 's', goal: ['under 10', 'ten times that'][index] });
    report({ name: `${name}, peak memory`, value: megabytes, unit: 'MB', goal: index === 0 ? 'under 500' : undefined });
  }
  rmSync(folder, { recursive: true });
};

export default formats;
