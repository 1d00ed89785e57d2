import { Option } from '@commander-js/extra-typings';
import { protocols } from '../../../evaluation/experiments/protocols.ts';
import type { ExperimentResult, Row } from '../../../evaluation/experiments/run.ts';
import { Engines } from '../../../jobs/engines.ts';
import { DEFAULT_METHOD, methods } from '../../../recognition/methods.ts';
import { counted } from '../../../words.ts';
import { addSetting, command, positiveInteger, readOptionsOf, withImageryOptions } from '../options.ts';
import { print, reportRejections, table, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

/** The fewest that give a spread worth reading. */
const DEFAULT_SEEDS = 3;

function describe({ protocol, summary, method, seeds, steps, figures, paper, notes }: ExperimentResult): string {
  const cells = (label: string, { name, mean, spread, paper: published }: Row): string[] => [
    label,
    ...[mean, spread, published].map((value) => value?.toFixed(name === 'AUROC' ? 4 : 2) ?? '·'),
  ];
  const rows = [
    ...steps.map((row, step) => cells(`${step === 0 ? 'base' : `step ${step}`}: ${row.name}`, row)),
    ...figures.map((row) => cells(row.mean === null ? `${row.name} (not measured)` : row.name, row)),
  ];
  const isShown = [true, true, seeds > 1, paper !== undefined];
  const shown = (row: string[]): string[] => row.filter((_, column) => isShown[column]);
  return [
    `${protocol}: ${summary}`,
    table(shown([`per cent, ${counted(seeds, 'seed')}`, method, 'spread', 'paper']), rows.map(shown)),
    ...(paper === undefined ? [] : [`The last column is from ${paper}.`]),
    ...notes,
  ].join('\n');
}

const protocolTable = table(
  ['Protocol', 'What it measures'],
  Object.entries(protocols).map(([name, { summary }]) => [name, summary]),
);

export const experimentCommand = withImageryOptions(command('experiment', 'measure a method by a standard protocol'))
  .argument('<protocols...>', 'from the table below, or all')
  .requiredOption('--data <folder>', 'the folder of all data sets, or one set with train and test folders')
  .addOption(new Option('--method <name>', 'the method').choices(Object.keys(methods)).default(DEFAULT_METHOD))
  .option('--set <name=value>', 'a setting of the method, as `methods` lists them; may be repeated', addSetting)
  .option('--seeds <count>', 'how often to repeat each protocol', positiveInteger, DEFAULT_SEEDS)
  .option('--fresh', 'use no result and no network of an earlier run')
  .addHelpText('after', `\n${protocolTable}`)
  .action(async (names, options) => {
    await using engines = new Engines();
    const { data, method, seeds, fresh } = options;
    const request = {
      protocols: names,
      data,
      method,
      seeds,
      fresh,
      settings: options.set,
      read: readOptionsOf(options),
    };
    const { results, skipped, rejected } = await engines.compute.run('experiment', request, terminalJob());
    reportRejections(rejected);
    for (const reason of skipped) warn(`Skipped: ${reason}`);
    if (skipped.length > 0 && !names.includes('all')) process.exitCode = 1;
    print(options, results, () => results.map(describe).join('\n\n'));
  });
