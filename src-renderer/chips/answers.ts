// Whose predictions a list of chips shows, explains and accepts.
import { createContext } from 'svelte';
import type { ChipSummary } from '../../src-preload/contract/chips.ts';
import type { Command } from '../../src-preload/contract/targets.ts';
import type { Batches } from '../core/query.svelte.ts';
import { status } from '../core/status.svelte.ts';
import { liveSummaries, summariesIn } from './tiles.ts';

/** The chips of a confusion matrix go with the version that it measured, which need not be the live one. */
export interface Evaluated {
  id: number;
  version: number;
}

interface Answers {
  evaluation?: Evaluated;
  summaries: Batches<number, ChipSummary>;
  /** It names the version that is shown, so that the host accepts no other's predictions. */
  accepting: () => Command;
}

const [useAnswers, provide] = createContext<Answers>();

export { useAnswers };

export function provideAnswers(evaluation?: Evaluated): void {
  provide({
    evaluation,
    summaries: evaluation ? summariesIn(evaluation.id) : liveSummaries(),
    accepting: () => ({ kind: 'accept', version: (evaluation ?? status.project?.live)?.version }),
  });
}
