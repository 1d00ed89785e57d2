import type { Pass, SiteOverview } from '../../../src-preload/contract/sites.ts';
import { plus } from '../../../src-preload/shared/ground-grid.ts';
import type { Point } from '../../../src-preload/shared/terms.ts';
import type { Project } from '../../store/project.ts';

/** A site's passes and counts as they are now, and its changes as they were last compared. It reads no file. */
export function siteOverview(project: Project, id: number): SiteOverview {
  const { name } = project.sites.get(id);
  const timed = project.sites.passes(id);
  const sceneIds = project.sites.sceneIds(id);
  const kept = project.scenes.read(sceneIds, ['path', 'counted']);
  let offset: Point = [0, 0];
  const passes = timed.map((pass, index): Pass => {
    const { basis, searched } = project.passes.state(pass.id);
    const { counted } = kept[index];
    const since = index > 0 ? project.passes.stored(timed[index - 1].id, pass.id)?.summary : undefined;
    // A pass that fits nothing is left where its file puts it.
    offset = since && since.registration.by !== 'nothing' ? plus(offset, since.registration.offset) : [0, 0];
    return {
      ...{ ...pass, searched: searched === 1, offset },
      counts: counted?.basis === basis ? counted.counts : project.passes.counts(pass.id),
      sincePrevious: since ?? null,
    };
  });
  return { id, name, passes, untimed: kept.slice(timed.length).map(({ id, path }) => ({ id, path })) };
}
