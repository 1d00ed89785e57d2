// What an experiment gives, and the tables in which the terminal and the page show it.
import { groups, union } from 'd3-array';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Learner } from './plan.ts';
import { protocols } from './protocols.ts';
import { studies } from './studies.ts';

/** One reading over all seeds. Null means not measured. */
export interface Row {
  name: string;
  mean: number | null;
  spread: number | null;
  /** Under seed 1, 2 and so on. */
  values: (number | null)[];
  paper?: number;
}

export interface ExperimentResult extends Learner {
  protocol: string;
  summary: string;
  study?: string;
  label: string;
  seeds: number;
  steps: Row[];
  figures: Row[];
  /** Where the rows' `paper` values come from. */
  paper?: string;
  notes: string[];
}

/** One protocol, under one method or under the variants of a study. */
export interface Section {
  title: string;
  results: ExperimentResult[];
  header: string[];
  rows: string[][];
  notes: string[];
}

const NOTHING = '·';

const figure = (name: string, value?: number | null): string => value?.toFixed(name === 'AUROC' ? 4 : 2) ?? NOTHING;

function withSpread({ name, mean, spread }: Row): string {
  return figure(name, mean) + (spread === null ? '' : ` ± ${figure(name, spread)}`);
}

/** A reading a row. */
function readingsTable({ label, seeds, steps, figures, paper }: ExperimentResult): string[][] {
  const cells = (title: string, { name, mean, spread, paper: published }: Row): string[] => [
    title,
    ...[mean, spread, published].map((value) => figure(name, value)),
  ];
  const isShown = [true, true, seeds > 1, paper !== undefined];
  return [
    [`per cent, ${counted(seeds, 'seed')}`, label, 'spread', 'paper'],
    ...steps.map((row, step) => cells(`${step === 0 ? 'base' : `step ${step}`}: ${row.name}`, row)),
    ...figures.map((row) => cells(row.mean === null ? `${row.name} (not measured)` : row.name, row)),
  ].map((row) => row.filter((_, column) => isShown[column]));
}

/** A variant a row, each above what was published for it. */
function variantsTable(results: ExperimentResult[]): string[][] {
  const [{ protocol, seeds }] = results;
  const shown = ({ figures }: ExperimentResult): Row[] =>
    figures.filter(({ name }) => protocols[protocol].headlines?.includes(name) ?? true);
  const rows = results.flatMap((result) => [
    [result.label, ...shown(result).map(withSpread)],
    ...(result.paper ? [['  in the paper', ...shown(result).map(({ name, paper }) => figure(name, paper))]] : []),
  ]);
  return [[counted(seeds, 'seed'), ...shown(results[0]).map(({ name }) => name)], ...rows];
}

export function sectionsOf(all: ExperimentResult[]): Section[] {
  return groups(all, ({ study, protocol }) => `${study} ${protocol}`).map(([, results]) => {
    const [{ study, protocol, summary }] = results;
    const [header, ...rows] = study ? variantsTable(results) : readingsTable(results[0]);
    const sources = [...union(results.flatMap(({ paper }) => paper ?? []))];
    const notes = [
      ...(study ? [`${protocol}: ${summary}.`] : []),
      ...(sources.length > 0 ? [`Published figures are from ${sources.join('; and ')}.`] : []),
      ...union(results.flatMap(({ notes }) => notes)),
    ];
    const title = study ? `${study}, ${protocol}: ${studies[study].summary}` : `${protocol}: ${summary}`;
    return { title, results, header, rows, notes };
  });
}
