import type { Answer } from '../../src-preload/shared/terms.ts';

export function answerOf(best: string, { known, confidence }: Pick<Answer, 'known' | 'confidence'>): Answer {
  return { best, label: known < 0 ? null : best, known, confidence };
}
