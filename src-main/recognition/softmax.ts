import { sum } from 'd3-array';

export function softmax(logits: number[]): number[] {
  const top = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - top));
  const total = sum(odds);
  return odds.map((value) => value / total);
}
