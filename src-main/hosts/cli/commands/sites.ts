import { pairs, sum } from 'd3-array';
import { resolve } from 'node:path';
import type { Change, Pass, SiteOverview } from '../../../../src-preload/contract/sites.ts';
import { CHANGE_WORDS, doubtsOf, registrationText, tallyText } from '../../../../src-preload/shared/change-words.ts';
import { lonLatText } from '../../../../src-preload/shared/target-list.ts';
import { counted, utcMinute } from '../../../../src-preload/shared/words.ts';
import { UserError } from '../../../errors.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { projectCommand, siteName, time } from '../options.ts';
import { print, table, warn } from '../output.ts';
import { terminalJob } from '../session.ts';
import { sceneIdAt } from './targets.ts';

/** With the live model's answers for all its targets, and its passes compared. */
async function currentSite(engines: Engines, project: Project, id: number): Promise<SiteOverview> {
  const { nameAndUpdateSite } = await import('../../../workflows/sites/update.ts');
  const site = await nameAndUpdateSite(engines, project, id, terminalJob());
  for (const { path } of site.untimed)
    warn(`Warning: ${path} has no time, and is left out. Give it one with assign --time.`);
  return site;
}

async function printSites(project: Project, engines: Engines, options: { json?: true }): Promise<void> {
  const { placeScenes } = await import('../../../workflows/scenes/place.ts');
  const { siteOffers } = await import('../../../workflows/sites/offers.ts');
  await placeScenes(engines.workers, project, terminalJob());
  const sites = project.sites.list().map(({ id, name }) => {
    const times = project.sites.passes(id).map((pass) => pass.time);
    return {
      site: name,
      scenes: project.sites.sceneIds(id).length,
      first: times.at(0) ?? null,
      last: times.at(-1) ?? null,
    };
  });
  const rows = sites.map(({ site, scenes, first, last }) => [
    site,
    scenes,
    ...[first, last].map((at) => (at ? utcMinute(at) : '')),
  ]);
  print(options, sites, () =>
    sites.length > 0 ? table(['site', 'scenes', 'first', 'last'], rows) : 'There are no sites.',
  );
  for (const { sceneIds, name, isNew } of siteOffers(project)) {
    const paths = sceneIds.map((id) => `\n  ${project.scenes.get(id).path}`).join('');
    warn(
      `These scenes overlap ${isNew ? `at ${name}` : `the site ${name}`}. Make them passes with assign --site:${paths}`,
    );
  }
}

function printCounts(project: Project, { passes }: SiteOverview, options: { json?: true }): void {
  const names = project.classes.names();
  const lines = passes.map(({ path, time, searched, counts, sincePrevious }) => ({
    ...{ scene: path, time, searched, targets: sum(counts, ({ count }) => count) },
    counts: counts.map(({ classId, count }) => ({ class: names.get(classId ?? NaN) ?? null, count })),
    changes: sincePrevious?.tally ?? null,
  }));
  const classes = [...new Set(lines.flatMap(({ counts }) => counts.map((one) => one.class)))];
  const rows = lines.map(({ time, searched, targets, counts, changes }) => [
    utcMinute(time),
    ...[targets, ...classes.map((name) => counts.find((one) => one.class === name)?.count ?? 0)].map((figure) =>
      searched || figure > 0 ? figure : '',
    ),
    searched ? (changes ? tallyText(changes) : '') : 'not searched',
  ]);
  const header = ['pass', 'all', ...classes.map((name) => name ?? '(unnamed)'), 'since the pass before'];
  print(options, lines, () => table(header, rows));
}

export const sitesCommand = projectCommand('sites', "list the sites, or one site's counts by class and date")
  .argument('[name]', 'a site', siteName)
  .option('--rename <name>', 'give that site this name', siteName)
  .action(async (name, options) => {
    using project = new Project(options.project);
    await using engines = new Engines();
    if (options.rename !== undefined) {
      if (name === undefined) throw new UserError('Name the site to rename.');
      const { renameSite } = await import('../../../workflows/sites/membership.ts');
      const { text } = renameSite(project, project.sites.named(name).id, options.rename);
      return print(options, [{ text }], () => text);
    }
    if (name === undefined) await printSites(project, engines, options);
    else printCounts(project, await currentSite(engines, project, project.sites.named(name).id), options);
  });

export const assignCommand = projectCommand('assign', 'give scenes of the project a site or a time')
  .argument('<scenes...>', 'their files')
  .option('--site <name>', 'make them passes over this site', siteName)
  .option('--no-site', 'take them out of their site')
  .option('--time <iso>', 'when they were taken, whatever their files say', time)
  .option('--no-time', 'go back to the time that their files state')
  .action(async (paths, options) => {
    const { placeInSite } = await import('../../../workflows/sites/membership.ts');
    using project = new Project(options.project);
    const ids = [...new Set(paths.map((path) => sceneIdAt(project, resolve(path))))];
    const [site, time] = [options.site, options.time].map((given) => (given === false ? null : given));
    const { text } = placeInSite(project, ids, { site, time });
    print(options, [{ text }], () => text);
  });

/** The last pass that was taken by then, or else the first, and the latest. */
function passesSince(passes: Pass[], since: string): [Pass, Pass] {
  const earlier = passes.findLast(({ time }) => time <= since) ?? passes[0];
  if (earlier === passes.at(-1)) throw new UserError(`There has been no pass since ${utcMinute(since)}.`);
  return [earlier, passes.at(-1)!];
}

export const changesCommand = projectCommand('changes', 'list what arrived, departed and stayed between passes')
  .requiredOption('--site <name>', 'the site', siteName)
  .option('--since <iso>', 'compare only the latest pass, with the last one taken by this time', time)
  .action(async (options) => {
    const { comparePasses } = await import('../../../workflows/sites/compare.ts');
    using project = new Project(options.project);
    await using engines = new Engines();
    const { name, passes } = await currentSite(engines, project, project.sites.named(options.site).id);
    if (passes.length < 2)
      return warn(`${name} has ${counted(passes.length, 'pass', 'passes')} with a time, and changes need two.`);
    const names = project.classes.names();
    const nameOf = (classId: number | null): string | null => names.get(classId ?? NaN) ?? null;
    const describe = ({ change, classId, formerClassId, lon, lat, box, fromId, toId }: Change): string[] => [
      CHANGE_WORDS[change],
      `${formerClassId === null ? '' : `${nameOf(formerClassId)} to `}${nameOf(classId) ?? '(unnamed)'}`,
      lon === null ? box.map(Math.round).join(' ') : lonLatText({ lon, lat: lat! }),
      [fromId, toId].filter((id) => id !== null).join(', '),
    ];

    for (const [from, to] of options.since ? [passesSince(passes, options.since)] : pairs(passes)) {
      const comparison = await comparePasses(engines.workers, project, from.id, to.id);
      const span = `${utcMinute(from.time)} to ${utcMinute(to.time)}`;
      const lines = comparison.changes.map(({ change, classId, formerClassId, lon, lat, ...ids }) => ({
        ...{ from: from.time, to: to.time, change, class: nameOf(classId), lon, lat },
        ...{ formerClass: nameOf(formerClassId), fromScene: from.path, toScene: to.path, ...ids },
      }));
      const rows = comparison.changes
        .filter(({ change }) => !['unchanged', 'not-searched'].includes(change))
        .map(describe);
      const heading = `${span}: ${tallyText(comparison.tally)}\n${registrationText(comparison)}\n`;
      print(
        options,
        lines,
        () => heading + (rows.length > 0 ? `${table(['change', 'class', 'place', 'ids'], rows)}\n` : ''),
      );
      for (const doubt of doubtsOf(comparison)) warn(`Warning: ${span}: ${doubt}`);
    }
  });
