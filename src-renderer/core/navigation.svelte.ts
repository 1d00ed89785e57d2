import { keepInAddress } from './address.svelte.ts';
import { perProject, status } from './status.svelte.ts';
import { dismissFailure } from './toasts.svelte.ts';

const WORKSPACES = ['start', 'scenes', 'chips', 'update', 'models', 'sites'] as const;
export type WorkspaceId = (typeof WORKSPACES)[number];

class Place {
  workspace = $state<WorkspaceId>('start');
  /** The candidate that Update shows, where there are several. */
  candidate = $state<number>();
  /** What Models shows. */
  version = $state<number>();
  page = $state<'versions' | 'classes' | 'history'>('versions');
  /** The site that Sites shows, where there are several. */
  siteId = $state<number>();

  constructor() {
    keepInAddress(this, ['workspace', 'candidate', 'version', 'page', 'siteId']);
  }
}

export const place = perProject(() => new Place());

export const currentWorkspace = (): WorkspaceId =>
  (status.project && WORKSPACES.find((id) => id === place().workspace)) ?? 'start';

export function goTo(workspace: WorkspaceId): void {
  if (workspace !== currentWorkspace()) dismissFailure();
  place().workspace = workspace;
}
