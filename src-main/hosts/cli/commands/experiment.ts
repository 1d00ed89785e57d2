import { Option } from '@commander-js/extra-typings';
import { join } from 'node:path';
import { CUSTOM } from '../../../evaluation/experiments/custom.ts';
import { protocols } from '../../../evaluation/experiments/protocols.ts';
import { sectionsOf, type ExperimentResult, type Section } from '../../../evaluation/experiments/results.ts';
import { studies } from '../../../evaluation/experiments/studies.ts';
import { Engines } from '../../../jobs/engines.ts';
import { DEFAULT_METHOD, methods } from '../../../recognition/methods.ts';
import { checkOutput, saveFile } from '../../../save-file.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { addSetting, className, command, positiveInteger, readOptionsOf, withImageryOptions } from '../options.ts';
import { print, reportRejections, table, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

/** The fewest that give a spread worth reading. */
const DEFAULT_SEEDS = 3;

const classNames = (text: string): string[] => text.split(',').map(className);

const describe = ({ title, header, rows, notes }: Section): string => [title, table(header, rows), ...notes].join('\n');

function summaries(kind: string, entries: Record<string, { summary: string }>): string {
  const rows = Object.entries(entries).map(([name, { summary }]) => [name, summary]);
  return table([kind, 'What it measures'], rows);
}

async function writeResults(folder: string, results: ExperimentResult[]): Promise<void> {
  const { resultsPage } = await import('../../../evaluation/experiments/page.ts');
  await saveFile(join(folder, 'results.json'), `${JSON.stringify(results, null, 2)}\n`, { makeFolder: true });
  await saveFile(join(folder, 'results.html'), await resultsPage(results));
}

export const experimentCommand = withImageryOptions(
  command('experiment', 'measure a method by a standard protocol, or by your own'),
)
  .argument('<names...>', 'protocols and studies from the tables below, or all for every protocol that reads --data')
  .option('--data <folder>', 'the folder of all data sets, or one set with train and test folders')
  .addOption(new Option('--method <name>', `the method; ${DEFAULT_METHOD} if left out`).choices(Object.keys(methods)))
  .option('--set <name=value>', 'a setting of the method, as `methods` lists them; may be repeated', addSetting)
  .option('--order <classes>', `for ${CUSTOM}: the classes to learn, in order, with commas between`, classNames)
  .option('--base <count>', `for ${CUSTOM}: how many are learned first (default: two in five)`, positiveInteger)
  .option('--step <count>', `for ${CUSTOM}: how many each later step adds (default: 1)`, positiveInteger)
  .option('--shots <count>', `for ${CUSTOM}: the training chips of each added class (default: all)`, positiveInteger)
  .option('--hold-out <classes>', `for ${CUSTOM}: classes that are never learned, and so are unknown`, classNames)
  .option('--seeds <count>', 'how often to repeat each protocol', positiveInteger, DEFAULT_SEEDS)
  .option('-o, --out <folder>', 'write results.json and results.html, a page with curves, there')
  .option('--fresh', 'use no result and no network of an earlier run')
  .addHelpText(
    'after',
    () =>
      `\n${summaries('Protocol', { ...protocols, [CUSTOM]: { summary: 'your own order, steps, shots and held-out classes' } })}\n\n${summaries('Study', studies)}`,
  )
  .action(async (names, options) => {
    const { data, method, seeds, fresh, out, order, base, step, shots, holdOut } = options;
    // A folder that cannot be made should fail now, and not after hours.
    if (out !== undefined) await checkOutput(join(out, 'results.json'), { makeFolder: true });
    await using engines = new Engines();
    const custom = { order, base, step, shots, holdOut };
    const request = { names, custom, data, method, seeds, fresh, settings: options.set, read: readOptionsOf(options) };
    const { results, skipped, rejected, reusedTrials } = await engines.compute.run(
      'experiment',
      request,
      terminalJob(),
    );
    reportRejections(rejected);
    for (const reason of skipped) warn(`Skipped: ${reason}`);
    if (skipped.length > 0 && !names.includes('all')) process.exitCode = 1;
    if (reusedTrials > 0) warn(`Took ${counted(reusedTrials, 'finished trial')} from an earlier run.`);
    print(options, results, () => sectionsOf(results).map(describe).join('\n\n'));
    if (out !== undefined) await writeResults(out, results);
  });
