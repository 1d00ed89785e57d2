import type { Command } from '@commander-js/extra-typings';
import { basename } from 'node:path';
import * as z from 'zod';
import type { SceneTarget } from '../../../../src-preload/contract/scenes.ts';
import { suggestionsAmong } from '../../../../src-preload/shared/suggestions.ts';
import {
  classIdOf,
  isDismissed,
  selectionText,
  sizeText,
  unlocatedText,
} from '../../../../src-preload/shared/target-list.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { UserError } from '../../../errors.ts';
import { Engines } from '../../../jobs/engines.ts';
import type { Job } from '../../../jobs/job.ts';
import { Project } from '../../../store/project.ts';
import type { Selection } from '../../../workflows/target-list/list.ts';
import { className, parsedBy, projectCommand } from '../options.ts';
import { print, reportRejections, table, warn } from '../output.ts';
import { terminalJob } from '../session.ts';
import { sceneIdAt } from './targets.ts';

type Choice = {
  project: string;
  json?: true;
  site?: string;
  scene?: string;
  since?: string;
  latest?: true;
  class?: string;
  confirmed?: true;
  dismissed?: true;
  suggested?: true;
};

const day = parsedBy(z.iso.date(), 'a day, such as 2026-03-14');

function listCommand(name: string, description: string): Command<[], Choice> {
  return projectCommand(name, description)
    .optionsGroup('Which targets (each must meet all that are given):')
    .option('--site <name>', "those in this site's scenes")
    .option('--scene <file>', 'those in this scene')
    .option('--since <day>', 'those in scenes of this day or later, in UTC', day)
    .option('--latest', 'those in the latest of the scenes')
    .option('--class <name>', 'those of this class, confirmed or predicted', className)
    .option('--confirmed', 'those whose class an analyst has labelled or accepted')
    .option('--dismissed', 'the dismissed ones, which are otherwise left out')
    .option('--suggested', 'those of each scene that would teach the model the most')
    .optionsGroup('Options:');
}

async function chosenScenes({ workers }: Engines, project: Project, choice: Choice, job: Job): Promise<number[]> {
  const { site, scene, since, latest } = choice;
  const siteId = site === undefined ? undefined : project.sites.named(site).id;
  const sceneId = scene === undefined ? undefined : sceneIdAt(project, scene);
  await (await import('../../../workflows/scenes/place.ts')).placeScenes(workers, project, job);
  const scenes = project.scenes
    .list()
    .filter(({ id, siteId: its }) => (siteId ?? its) === its && (sceneId ?? id) === id)
    .filter(({ time }) => (time ?? '') >= (since ?? ''))
    .sort((one, other) => (one.time ?? '').localeCompare(other.time ?? '') || one.id - other.id);
  return scenes.slice(latest ? -1 : 0).map(({ id }) => id);
}

function chooserOf(project: Project, { class: name, confirmed, dismissed, suggested }: Choice): Selection['choose'] {
  const classId = name === undefined ? undefined : project.classes.takerOf(name)?.id;
  if (name !== undefined && !classId) throw new UserError(`${project.path} has no class named ${name}.`);
  const chips = new Map(suggested ? project.classes.inUse().map(({ id, train }) => [id, train]) : []);
  const meets = (target: SceneTarget): boolean =>
    isDismissed(target) === (dismissed ?? false) &&
    (classId === undefined || classIdOf(target) === classId) &&
    (!confirmed || target.decision === 'labelled');
  return (all) => (suggested ? suggestionsAmong(all.filter(meets), (id) => chips.get(id) ?? 0) : all.filter(meets));
}

export const targetsCommand = listCommand('targets', "list the targets in a project's scenes").action(
  async (options) => {
    const { listTargets } = await import('../../../workflows/target-list/list.ts');
    const { headingOf, placeOf, timeOf } = await import('../../../workflows/target-list/report.ts');
    using project = new Project(options.project);
    await using engines = new Engines();
    const [job, choose] = [terminalJob(), chooserOf(project, options)];
    const sceneIds = await chosenScenes(engines, project, options, job);
    const { scenes, rejected } = await listTargets(engines, project, { sceneIds, choose }, job);
    reportRejections(rejected);
    const targets = scenes.flatMap((scene) => scene.targets);
    const cells = (): (string | number)[][] =>
      targets.map(({ row, size }) => [
        ...[row.id, basename(row.scene), timeOf(row.time), headingOf(row)],
        ...[row.status === 'predicted' ? row.status : row.decision, row.origin, sizeText(size), placeOf(row)],
        row.note?.replace(/\s+/g, ' ') ?? '',
      ]);
    const header = ['Id', 'Scene', 'Time', 'Class', 'Decision', 'Origin', 'Size', 'Position', 'Note'];
    const none = `No targets in ${counted(scenes.length, 'scene')}.`;
    print(
      options,
      targets.map(({ row }) => row),
      () => (targets.length > 0 ? table(header, cells()) : none),
    );
  },
);

export const exportTargetsCommand = listCommand('export-targets', 'save that list as a table, a map or a briefing')
  .requiredOption('-o, --out <file>', 'a .csv, .geojson, .kmz or .html file')
  .option('--title <text>', 'of a briefing or KMZ (default: the site, scene or project)')
  .option('--summary <text>', 'what its reader should know first')
  .option('--analyst <name>', 'who prepared it (default: your user name)')
  .option('--overwrite', 'replace that file if it exists', false)
  .action(async (options) => {
    const { exportTargets } = await import('../../../workflows/target-list/export.ts');
    const { out: path, title, summary, analyst, overwrite } = options;
    using project = new Project(options.project);
    await using engines = new Engines();
    const [job, choose] = [terminalJob(), chooserOf(project, options)];
    const sceneIds = await chosenScenes(engines, project, options, job);
    if (sceneIds.length === 0)
      throw new UserError(
        `${project.path} has no scene${project.scenes.list().length > 0 ? ' that meets that' : 's'}.`,
      );
    const selection = selectionText({
      state: options.dismissed ? 'dismissed' : options.confirmed ? 'labelled' : 'all',
      className: options.class,
      suggested: options.suggested,
    });
    const request = { path, sceneIds, choose, selection, title, summary, analyst, overwrite };
    const result = await exportTargets(engines, project, request, job);
    reportRejections(result.rejected);
    const lacking = unlocatedText(path, result.unlocated);
    if (lacking) warn(lacking);
    print(options, [{ path, ...result }], () => `${counted(result.targets, 'target')} written to ${path}`);
  });
