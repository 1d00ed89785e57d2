import { api } from './api.ts';
import { closeDialogs, openDialogs } from './dialogs.svelte.ts';
import { status } from './status.svelte.ts';
import { dismissToasts, toast } from './toasts.svelte.ts';

let switching = 0;

/** Runs a call that opens or closes a project, and resolves when the page shows the result. */
export async function switchProject(call: () => Promise<unknown>): Promise<void> {
  switching++;
  try {
    await call();
    await status.catchUp();
  } finally {
    switching--;
  }
}

/** Starts a project under a free name if none is open, so that a newcomer's first step can be an import. */
export async function ensureProject(): Promise<void> {
  if (!status.project) await switchProject(() => api.projects.create({}));
}

// Dialogs and messages are about one project. They go when another window opens a different one.
status.onProjectChange(() => {
  dismissToasts();
  if (switching > 0 || openDialogs().length === 0) return;
  closeDialogs();
  const change = status.project ? `opened ${status.project.name}` : 'closed the project';
  toast(`Another window ${change}, so the dialog here was closed.`);
});
