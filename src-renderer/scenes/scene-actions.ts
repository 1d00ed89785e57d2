import { api } from '../core/api.ts';
import { importNotes } from '../../src-preload/shared/import-words.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { fileName } from '../core/format.ts';
import { currentWorkspace } from '../core/navigation.svelte.ts';
import { pickPaths } from '../components/pick-paths.ts';
import { toast } from '../core/toasts.svelte.ts';
import { announce } from '../labelling/commands.ts';
import { offerToLeaveDemo } from '../importing/actions.ts';
import { failIfAny } from './many-scenes.svelte.ts';
import { showScene } from './session.svelte.ts';

/** With a site, as its passes. */
export async function addScenes(site?: string): Promise<void> {
  const paths = await pickPaths({
    title: site ? `Add passes over ${site}` : 'Add scenes',
    mode: 'files',
    products: true,
  });
  if (paths.length === 0 || !(await offerToLeaveDemo())) return;
  const { ids, rejected, duplicates, step, ...counts } = await api.scenes.add({ paths, site });
  if (ids.length > 0 && currentWorkspace() === 'scenes') showScene(ids[0]);
  const known = duplicates - counts.relinked;
  const notes = importNotes(counts);
  if (known > 0) notes.push(`Left out ${counted(known, 'copy', 'copies')} of what the project has already.`);
  if (notes.length > 0) announce({ step, ids: [], text: notes.join(' ') });
  failIfAny(rejected, 'added');
}

export async function relinkScene(id: number, oldPath: string): Promise<void> {
  const [path] = await pickPaths({ title: `Find ${fileName(oldPath)}`, mode: 'file', products: true });
  if (path) toast(`Relinked ${counted(await api.scenes.relink({ id, path }), 'scene')}.`);
}
