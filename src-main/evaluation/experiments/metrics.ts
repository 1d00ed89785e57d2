import { bisectLeft, bisectRight, deviation, group, mean, sum } from 'd3-array';

/** Equally wide, as is usual. */
const CONFIDENCE_BINS = 15;

/** NaN where there is nothing to measure. */
export function percentOf<Item>(items: Item[], counts: (item: Item) => boolean): number {
  return (100 * items.filter(counts).length) / items.length;
}

/** The chance that a positive scores above a negative. A tie counts half. */
export function auroc(positives: number[], negatives: number[]): number {
  const sorted = Float64Array.from(negatives).sort();
  const wins = sum(positives, (score) => (bisectLeft(sorted, score) + bisectRight(sorted, score)) / 2);
  return wins / (positives.length * negatives.length);
}

/** The expected calibration error, in points: the gap between confidence and accuracy, averaged over bins by size. */
export function calibrationError(answers: { confidence: number; right: boolean }[]): number {
  const bins = group(answers, ({ confidence }) => Math.ceil(confidence * CONFIDENCE_BINS));
  const gaps = sum(bins.values(), (bin) => Math.abs(sum(bin, ({ confidence, right }) => confidence - Number(right))));
  return (100 * gaps) / answers.length;
}

/** The mean and the sample standard deviation, each null where too few values were measured. NaN is skipped. */
export function summarise(values: number[]): { mean: number | null; spread: number | null } {
  return { mean: mean(values) ?? null, spread: deviation(values) ?? null };
}
