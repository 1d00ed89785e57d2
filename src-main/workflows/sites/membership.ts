// Which site a scene is a pass over, and when. Each change is one step of undo.
import { basename } from 'node:path';
import type { Outcome } from '../../../src-preload/contract/targets.ts';
import { counted, utcMinute } from '../../../src-preload/shared/words.ts';
import { UserError } from '../../errors.ts';
import type { Project } from '../../store/project.ts';
import type { SceneRow } from '../../store/scenes.ts';
import type { Patch } from '../../store/table.ts';
import { commit, type Deed } from '../labels/steps.ts';

export interface SiteAndTime {
  /** Null is no site. */
  site?: string | null;
  /** Null is the file's own. */
  time?: string | null;
}

const siteIdOf = (project: Project, site: SiteAndTime['site']): number | null | undefined =>
  typeof site === 'string' ? project.sites.ensure(site).id : site;

/** For an import's own step. Its time is for the scenes whose files state none. */
export function importedPasses(project: Project, ids: number[], { site, time }: SiteAndTime): Patch<SceneRow>[] {
  if (ids.length === 0 || (site ?? time) === undefined) return [];
  const siteId = siteIdOf(project, site);
  return project.scenes
    .read(ids, ['fileTime'])
    .map(({ id, fileTime }) => ({ id, ...(site && { siteId }), ...(time && !fileTime && { givenTime: time }) }))
    .filter((patch) => Object.keys(patch).length > 1);
}

export function placeInSite(project: Project, ids: number[], { site, time }: SiteAndTime): Outcome {
  if (site === undefined && time === undefined) throw new UserError('Give a site or a time.');
  return project.transaction(() => {
    const paths = ids.map((id) => project.scenes.get(id).path);
    const scenes = paths.length === 1 ? basename(paths[0]) : counted(paths.length, 'scene');
    const deeds: Deed[] = [];
    if (site) deeds.push(['Add', `${scenes} to the site ${project.sites.find(site)?.name ?? site}`]);
    if (site === null) deeds.push(['Remove', `${scenes} from ${paths.length === 1 ? 'its site' : 'their site'}`]);
    if (time !== undefined)
      deeds.push(['Set', `the time of ${scenes} to ${time ? utcMinute(time) : 'that of the file'}`]);
    const values = { siteId: siteIdOf(project, site), givenTime: time };
    return commit(project, { deeds, edits: { scenes: ids.map((id) => ({ id, ...values })) } });
  });
}

export function renameSite(project: Project, id: number, name: string): Outcome {
  const [site, other] = [project.sites.get(id), project.sites.find(name)];
  if (other && other.id !== id) throw new UserError(`There is a site named ${other.name} already.`);
  return commit(project, { deeds: [['Rename', `the site ${site.name} to ${name}`]], edits: { sites: [{ id, name }] } });
}
