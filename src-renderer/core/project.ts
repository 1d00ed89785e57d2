import { api } from './api.ts';
import { status } from './status.svelte.ts';

/** Starts a project under a free name if none is open, so that a newcomer's first step can be an import. */
export async function ensureProject(): Promise<void> {
  if (!status.project) await api.projects.create({});
}
