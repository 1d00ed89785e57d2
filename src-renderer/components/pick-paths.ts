import type { PathRequest } from '../../src-preload/contract/app.ts';
import FilePicker from './FilePicker.svelte';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';

/** Asks for files or folders on the host's machine. Empty if the analyst backs out. Only a browser shows the hint. */
export async function pickPaths(request: PathRequest, hint?: string): Promise<string[]> {
  return (await api.app.pickPaths(request)) ?? (await openDialog(FilePicker, { request, hint })) ?? [];
}
