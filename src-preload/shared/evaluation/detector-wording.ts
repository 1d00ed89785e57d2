// A detector's review in words, for the app, the command line and the report alike.
import type { DetectorFigures, DetectorReview } from '../../contract/detector.ts';
import { count, counted, percent } from '../words.ts';
import { wilson } from './wilson.ts';
import { interval } from './wording.ts';

export const recallOf = ({ found, targets }: DetectorFigures): number => found / Math.max(targets, 1);
export const precisionOf = ({ found, falseAlarms }: DetectorFigures): number =>
  found / Math.max(found + falseAlarms, 1);

function alarmRate({ falseAlarms, scenes, areaKm2 }: DetectorFigures): string {
  const rate = (per: number): string => String(Number((falseAlarms / per).toPrecision(2)));
  return `${rate(scenes)} a scene${areaKm2 ? `, ${rate(areaKm2)} a km²` : ''}`;
}

const outOf = (part: number, total: number, noun: string): string =>
  `${count(part)} of ${counted(total, noun)}${total > 0 ? ` · ${interval(wilson(part / total, total))}` : ''}`;

interface Measure {
  title: string;
  value: (figures: DetectorFigures) => string;
  evidence: (figures: DetectorFigures) => string;
  /** More is better. */
  merit: (figures: DetectorFigures) => number;
}

export const DETECTOR_MEASURES: Measure[] = [
  {
    title: 'Average precision',
    value: ({ averagePrecision }) => percent(averagePrecision),
    evidence: () => 'over all thresholds, at IoU 0.5',
    merit: ({ averagePrecision }) => averagePrecision,
  },
  {
    title: 'Recall',
    value: (figures) => percent(recallOf(figures)),
    evidence: ({ found, targets }) => outOf(found, targets, 'target'),
    merit: recallOf,
  },
  {
    title: 'Precision',
    value: (figures) => percent(precisionOf(figures)),
    evidence: ({ found, falseAlarms }) => outOf(found, found + falseAlarms, 'detection'),
    merit: precisionOf,
  },
  {
    title: 'False alarms',
    value: ({ falseAlarms }) => count(falseAlarms),
    evidence: alarmRate,
    merit: ({ falseAlarms }) => -falseAlarms,
  },
];

export const rivalName = ({ kind }: DetectorFigures): string => (kind === 'cfar' ? 'CFAR' : 'Live detector');

export function taughtText({ scenes, targets, dismissals }: DetectorReview['taught']): string {
  const dismissed = dismissals > 0 ? ` and ${counted(dismissals, 'dismissal')}` : '';
  return `${counted(targets, 'target')}${dismissed} in ${counted(scenes, 'scene')}`;
}

export function detectorNotes({ taught, minScore, figures, retention, stale }: DetectorReview): string[] {
  return [
    `It learned from ${taughtText(taught)}, and gives detections from a score of ${minScore}.`,
    figures && `It is measured on ${counted(figures.scenes, 'whole scene')} that it never saw, with 95% intervals.`,
    figures &&
      figures.falseAlarms > 0 &&
      'A second box on a target is a false alarm. A box below IoU 0.5 is both that and a miss.',
    figures &&
      figures.leftOut > 0 &&
      `${counted(figures.leftOut, 'target')} ${figures.leftOut === 1 ? 'is' : 'are'} left out, for showing objects or scenes that it learned from.`,
    retention &&
      `On ${counted(retention.targets, 'target')} from earlier scenes that were not at hand, average precision went from ${percent(retention.before)} to ${percent(retention.after)}.`,
    stale && 'The held-out scenes or their boxes have changed since it was measured.',
  ].filter((note) => typeof note === 'string');
}
