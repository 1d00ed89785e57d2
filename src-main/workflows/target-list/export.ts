import { extname, parse } from 'node:path';
import type { TargetExportRequest, TargetExportResult } from '../../../src-preload/contract/target-list.ts';
import { UserError } from '../../errors.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import { checkOutput, saveFile } from '../../save-file.ts';
import { systemUser } from '../../store/history.ts';
import type { Project } from '../../store/project.ts';
import { briefingOf } from './briefing/briefing.ts';
import { kmzOfTargets } from './kmz.ts';
import { listTargets, type ListedScene, type Selection } from './list.ts';
import type { Report } from './report.ts';
import { csvOfTargets, geoJsonOfTargets } from './table.ts';

const writers: Partial<Record<string, (report: Report) => Promise<string | Uint8Array>>> = {
  '.csv': csvOfTargets,
  '.geojson': geoJsonOfTargets,
  '.kmz': kmzOfTargets,
  '.html': briefingOf,
};

/** The scenes' site, else the one scene, else the project. */
function subjectOf(project: Project, scenes: ListedScene[]): string {
  const [siteId = null, ...others] = new Set(scenes.map(({ scene }) => scene.siteId));
  if (siteId !== null && others.length === 0) return project.sites.get(siteId).name;
  return scenes.length === 1 ? parse(scenes[0].scene.path).name : project.name;
}

export async function exportTargets(
  engines: Engines,
  project: Project,
  request: TargetExportRequest & Selection & { overwrite?: boolean },
  job: Job,
): Promise<TargetExportResult> {
  const { path, overwrite, selection } = request;
  const write = writers[extname(path).toLowerCase()];
  if (!write) throw new UserError(`${path}: targets are saved as .csv, .geojson, .kmz or .html.`);
  const output = { overwrite, isSource: project.isSource };
  await checkOutput(path, output);

  const { scenes, rejected } = await listTargets(engines, project, request, job);
  const content = await write({
    ...{ engines, project, job, scenes, selection, preparedAt: new Date().toISOString() },
    title: request.title?.trim() || subjectOf(project, scenes),
    summary: request.summary?.trim(),
    analyst: request.analyst?.trim() || systemUser(),
  });
  job.signal.throwIfAborted();
  await saveFile(path, content, output);
  const rows = scenes.flatMap(({ targets }) => targets.map(({ row }) => row));
  return { targets: rows.length, unlocated: rows.filter(({ lon }) => lon === null).length, rejected };
}
