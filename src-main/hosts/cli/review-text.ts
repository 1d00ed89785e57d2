import type { Evaluation, Review, Share, TradeOff } from '../../../src-preload/contract/models.ts';
import {
  DETECTOR_MEASURES,
  detectorNotes,
  rivalName,
} from '../../../src-preload/shared/evaluation/detector-wording.ts';
import { apartFrom } from '../../../src-preload/shared/evaluation/matrix-cells.ts';
import {
  comparisonOf,
  inFull,
  leftOutNotes,
  provisionalText,
  rejectionCaution,
  STAND_INS,
  TOTALS,
  VALIDATION,
} from '../../../src-preload/shared/evaluation/wording.ts';
import { percent } from '../../../src-preload/shared/words.ts';
import { table, warn } from './output.ts';

function shareText(share: Share | null): string {
  return share ? `${percent(share.value)} (${share.count}/${share.total})` : 'not measured';
}

/** The confusion matrix, with true classes as rows. With `live`, its recall stands beside. */
function describeMatrix(evaluation: Evaluation, live: Evaluation | null): string {
  const { classes, counts } = evaluation;
  const isColumn = (_: unknown, index: number): boolean => classes[index]?.inModel ?? true;
  const header = [
    'true \\ answer',
    ...classes.filter(isColumn).map(({ name }) => name),
    ...['unknown', 'precision', 'recall'].map((heading) => apartFrom(classes, heading)),
  ];
  const rows = classes.map(({ name, inModel, crossValidated, recall, precision }, row) => [
    name,
    ...counts[row].filter(isColumn).map((count) => count || '·'),
    precision ? percent(precision.value) : '',
    inModel ? shareText(recall) + (crossValidated ? ', cross-validated' : '') : 'not in this model',
    ...(live ? [live.classes[row].inModel ? shareText(live.classes[row].recall) : ''] : []),
  ]);
  return table(live ? [...header, `recall of version ${live.version}`] : header, rows);
}

function describeDetector({ detector }: Review): string[] {
  if (!detector) return [];
  const { figures, live } = detector;
  const rows = DETECTOR_MEASURES.map(({ title, value, evidence }) => [
    title,
    ...[figures, live].flatMap((one) => (one ? [value(one), evidence(one)] : [])),
  ]);
  const header = ['Detector', 'this version', '', ...(live ? [rivalName(live), ''] : [])];
  return ['', figures ? table(header, rows) : 'Detector', ...detectorNotes(detector)];
}

/** The totals, which chips they leave out, and then the matrix. */
export function describeReview(review: Review): string {
  const { evaluation, live } = review;
  const totals = TOTALS.map((total) => {
    const [share, change] = [evaluation[total.field], comparisonOf(total, review)];
    return [
      total.meaning,
      share ? percent(share.value) : '',
      share ? inFull(share) : 'not measured',
      change ? `${percent(change.before.value)} to ${percent(change.after.value)}` : '',
    ];
  });
  const header = [
    `Version ${evaluation.version} (${review.summary.state})`,
    '',
    '',
    live ? `from version ${live.version}, on the same chips` : '',
  ];
  const notes = [
    rejectionCaution(evaluation) ?? [],
    leftOutNotes(evaluation),
    evaluation.standIns > 0 ? STAND_INS : [],
  ].flat();
  return [table(header, totals), ...notes, '', describeMatrix(evaluation, live), ...describeDetector(review)].join(
    '\n',
  );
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
  return [text, VALIDATION, ...(standIns > 0 ? [STAND_INS] : [])].join('\n');
}

export function warnAbout({ summary, outdated, evaluation, concerns }: Review): void {
  if (outdated) warn(`Warning: this candidate is out of date. ${outdated}`);
  if (evaluation.stale) warn('Warning: the test chips have changed since it was evaluated.');
  if (evaluation.leftOut.leaking > 0) warn(`Warning: the split leaks. ${leftOutNotes(evaluation)[0]}`);
  if (summary.provisional.length > 0) warn(provisionalText(summary.provisional));
  for (const { text } of concerns) warn(`Warning: ${text}`);
}
