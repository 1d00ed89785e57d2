import type { Answer } from '../../src-preload/shared/terms.ts';

export function answerOf(
  best: string,
  { known, confidence, possibly }: Pick<Answer, 'known' | 'confidence'> & { possibly: boolean },
): Answer {
  return { best, label: known < 0 ? null : best, possibly: possibly ? best : null, known, confidence };
}
