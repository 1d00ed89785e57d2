import type { Evaluation, Review, Share, TradeOff } from '../../../src-preload/contract/models.ts';
import { STAND_INS } from '../../../src-preload/shared/evaluation/wording.ts';
import { percent } from '../../../src-preload/shared/words.ts';
import { table, warn } from './output.ts';

function shareText(share: Share | null): string {
  return share ? `${percent(share.value)} (${share.count}/${share.total})` : 'not measured';
}

/** The confusion matrix, with true classes as rows. With `live`, its recall stands beside. */
export function describeEvaluation(evaluation: Evaluation, live: Evaluation | null = null): string {
  const { classes, counts } = evaluation;
  const isColumn = (_: unknown, index: number): boolean => classes[index]?.inModel ?? true;
  const header = [
    'true \\ answer',
    ...classes.filter(isColumn).map(({ name }) => name),
    'unknown',
    'precision',
    'recall',
  ];
  const rows = classes.map(({ name, inModel, crossValidated, recall, precision }, row) => [
    name,
    ...counts[row].filter(isColumn).map((count) => count || '·'),
    precision ? percent(precision.value) : '',
    inModel ? shareText(recall) + (crossValidated ? ', cross-validated' : '') : 'not in this model',
    ...(live ? [live.classes[row].inModel ? shareText(live.classes[row].recall) : ''] : []),
  ]);
  const totals = [
    `Best class right: ${shareText(evaluation.accuracy)}`,
    `named rightly: ${shareText(evaluation.namedRightly)}`,
  ];
  if (evaluation.unknownsRejected)
    totals.push(`other classes called unknown: ${shareText(evaluation.unknownsRejected)}`);
  return `${table(live ? [...header, `recall of version ${live.version}`] : header, rows)}\n${totals.join('; ')}`;
}

/** Every fifth step is enough to choose by. */
export function describeTradeOff({ steps, standIns }: TradeOff, inUse: number): string {
  const rows = steps
    .filter(({ threshold }, index) => index % 5 === 0 || threshold === 0 || threshold === inUse)
    .map(({ threshold, kept, rejected }) => [
      threshold,
      shareText(kept),
      shareText(rejected),
      [threshold === 0 && 'default', threshold === inUse && 'in use'].filter(Boolean).join(', '),
    ]);
  const text = table(['threshold', 'knowns named rightly', 'unknowns rejected', ''], rows);
  return standIns > 0 ? `${text}\n${STAND_INS}` : text;
}

export function warnAbout({ outdated, evaluation, concerns }: Review): void {
  if (outdated) warn(`Warning: this candidate is out of date. ${outdated}`);
  if (evaluation.stale) warn('Warning: the test chips have changed since it was evaluated.');
  for (const { text } of concerns) warn(`Warning: ${text}`);
}
