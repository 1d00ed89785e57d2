import type { PathRequest } from '../../src-preload/contract/app.ts';
import FilePicker from '../shell/FilePicker.svelte';
import { api } from './api.ts';
import { openDialog } from './dialogs.svelte.ts';

/** Asks for files or folders on the host's machine. Empty if the analyst backs out. */
export async function pickPaths(request: PathRequest): Promise<string[]> {
  return (await api.app.pickPaths(request)) ?? (await openDialog(FilePicker, { request })) ?? [];
}
