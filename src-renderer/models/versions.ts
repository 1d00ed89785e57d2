import type { Evaluation, VersionState, VersionSummary } from '../../src-preload/contract/models.ts';

export type Version = VersionSummary & { evaluation: Evaluation };

export const STATE_TONES: Record<VersionState, string> = {
  live: 'good',
  candidate: 'warn',
  rejected: 'bad',
  retired: '',
};
