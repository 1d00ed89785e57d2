import { MODEL_EXTENSION } from '../../src-preload/shared/constants.ts';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { pickPaths } from '../components/pick-paths.ts';
import { ensureProject } from '../core/project.ts';
import { status } from '../core/status.svelte.ts';
import { toast } from '../core/toasts.svelte.ts';
import { reviewCandidate } from '../evaluation/navigation.ts';
import ExportDialog from './ExportDialog.svelte';

export async function importModelFile(path: string): Promise<void> {
  await ensureProject();
  const { version } = await api.models.importFile({ path });
  toast(`Imported as candidate v${version}. Review it before it goes live.`);
  reviewCandidate(version);
}

export async function importModel(): Promise<void> {
  const [path] = await pickPaths({ title: 'Import a model', mode: 'file', extension: MODEL_EXTENSION });
  if (path) await importModelFile(path);
}

export async function exportLiveModel(): Promise<void> {
  const version = status.project?.live?.version;
  if (version === undefined) toast('There is no live model to export. Train and approve one under Update.');
  else await openDialog(ExportDialog, { version });
}
