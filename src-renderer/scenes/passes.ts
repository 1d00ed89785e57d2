// What Scenes knows of sites.
import type { SceneSummary } from '../../src-preload/contract/scenes.ts';
import type { SiteOffer } from '../../src-preload/contract/sites.ts';
import { GroundGrid, plus } from '../../src-preload/shared/ground-grid.ts';
import { counted } from '../../src-preload/shared/words.ts';
import { api } from '../core/api.ts';
import { openDialog } from '../core/dialogs.svelte.ts';
import { goTo, place } from '../core/navigation.svelte.ts';
import { run } from '../labelling/commands.ts';
import PassDialog from './PassDialog.svelte';
import { flipped } from './scene-map.svelte.ts';
import { session } from './session.svelte.ts';

export const offerText = ({ sceneIds: { length }, name, isNew }: SiteOffer): string =>
  isNew
    ? `${counted(length, 'scene')} show the same ground.`
    : `${counted(length, 'scene')} ${length === 1 ? 'shows' : 'show'} the site ${name}.`;

export const offerAction = ({ isNew }: SiteOffer): string => (isNew ? 'Make a site…' : 'Add to the site');

export async function takeOffer({ sceneIds, name, isNew }: SiteOffer): Promise<void> {
  const site = isNew
    ? await openDialog(PassDialog, { sceneIds, site: name })
    : await run(() => api.sites.place({ sceneIds, site: name }));
  if (!site) return;
  place().siteId = (await api.scenes.list()).find(({ id }) => id === sceneIds[0])?.siteId ?? undefined;
  goTo('sites');
}

/** Has another pass over the site open on the ground that is in view, at the same scale. */
export async function carryView(from: SceneSummary, to: SceneSummary): Promise<void> {
  const { views } = session();
  const view = views[from.id];
  if (!view || from.siteId === null || from.siteId !== to.siteId) return;
  const { passes } = await api.sites.overview({ id: from.siteId });
  const gridOf = async (sceneId: number): Promise<GroundGrid> =>
    new GroundGrid(await api.sites.grid({ sceneId })).moved(
      plus([0, 0], passes.find(({ id }) => id === sceneId)?.offset ?? [0, 0], -1),
    );
  const [here, there] = await Promise.all([gridOf(from.id), gridOf(to.id)]);
  const centre = there.toPixel(here.toGround(flipped(view.center)));
  if (there.holds(centre))
    views[to.id] = { center: flipped(centre), resolution: (view.resolution * here.pixelM) / there.pixelM };
}
