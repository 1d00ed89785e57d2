import { keepInAddress } from './address.svelte.ts';
import { perProject, status } from './status.svelte.ts';
import { dismissFailure } from './toasts.svelte.ts';

const WORKSPACES = ['start', 'scenes', 'chips', 'update', 'models'] as const;
export type WorkspaceId = (typeof WORKSPACES)[number];

class Place {
  workspace = $state<WorkspaceId>('start');
  /** The candidate that Update shows, where there are several. */
  candidate = $state<number>();
  /** What Models shows. */
  version = $state<number>();
  page = $state<'versions' | 'classes' | 'history'>('versions');

  constructor() {
    keepInAddress(this, ['workspace', 'candidate', 'version', 'page']);
  }
}

export const place = perProject(() => new Place());

export const currentWorkspace = (): WorkspaceId =>
  (status.project && WORKSPACES.find((id) => id === place().workspace)) ?? 'start';

export function goTo(workspace: WorkspaceId): void {
  if (workspace !== currentWorkspace()) dismissFailure();
  place().workspace = workspace;
}
