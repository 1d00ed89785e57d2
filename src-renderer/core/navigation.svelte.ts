import type { WorkspaceId } from '../workspaces.ts';
import { status } from './status.svelte.ts';

let chosen = $state<WorkspaceId>('start');

export const currentWorkspace = (): WorkspaceId => (status.projectPath ? chosen : 'start');

export function goTo(workspace: WorkspaceId): void {
  chosen = workspace;
}
