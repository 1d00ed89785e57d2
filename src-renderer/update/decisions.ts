import type { Decision, Review } from '../../src-preload/contract/models.ts';
import { supersededText } from '../../src-preload/shared/evaluation/wording.ts';
import DecisionDialog from '../components/DecisionDialog.svelte';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';

export const isStale = ({ evaluation, live }: Review): boolean => evaluation.stale || live?.stale === true;

export function approve({ stamp, summary: { version }, live, outdated, concerns, supersedes }: Review): void {
  const consequence = [
    live
      ? `v${version} becomes the live model. You can roll back to v${live.version} at any time.`
      : `v${version} becomes the first live model.`,
    ...(supersedes.length > 0 ? [`This rejects ${supersededText(supersedes)}.`] : []),
  ];
  void openDialog(DecisionDialog, {
    title: `Approve v${version}`,
    verb: 'Approve',
    consequence: consequence.join(' '),
    objections: [...(outdated ? [`It is out of date. ${outdated}`] : []), ...concerns.map(({ text }) => text)],
    decide: async (decision: Decision) => {
      await api.models.approve({ version, seen: stamp, ...decision });
      toast(`v${version} is now live.`);
    },
  });
}

export function reject({ summary: { version } }: Review): void {
  void openDialog(DecisionDialog, {
    title: `Reject v${version}`,
    verb: 'Reject',
    consequence: `v${version} stays on record, but can never go live. Your labels are kept.`,
    decide: async (decision: Decision) => {
      await api.models.reject({ version, ...decision });
      toast(`Rejected v${version}.`);
    },
  });
}
