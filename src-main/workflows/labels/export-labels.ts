import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import { groups, sum } from 'd3-array';
import pMap from 'p-map';
import type { LabelExportRequest, LabelExportResult } from '../../../src-preload/contract/labels.ts';
import type { Rejection } from '../../../src-preload/shared/terms.ts';
import { csvOf } from '../../csv.ts';
import { UserError } from '../../errors.ts';
import type { AnnotatedImage } from '../../imagery/annotations/annotation.ts';
import { geoJsonOf } from '../../imagery/annotations/geojson.ts';
import { folderNamesOf } from '../../imagery/datasets/class-folders.ts';
import type { SourceFacts } from '../../imagery/datasets/export-tasks.ts';
import { setLayouts, stemNamer } from '../../imagery/datasets/set-layouts.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { checkOutput, saveFile, saveFolder } from '../../save-file.ts';
import type { PlacedLabel } from '../../store/chips.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { lossOf } from '../scenes/identity.ts';

/** The chips that a thread encodes at a time. */
const BATCH_CHIPS = 64;

interface Export {
  workers: WorkerPool;
  project: Project;
  labels: PlacedLabel[];
  job: Job;
}

/** Writes every label of the project. A failed or cancelled export leaves nothing behind. */
export async function exportLabels(
  workers: WorkerPool,
  project: Project,
  request: LabelExportRequest,
  job: Job,
): Promise<LabelExportResult> {
  const { format } = request;
  const path = resolve(request.path);
  const labels = project.chips.placedLabels();
  if (labels.length === 0) throw new UserError('The project has no labelled chips to export.');
  const work = { workers, project, labels, job };

  if (format === 'csv' || format === 'geojson') {
    const output = { overwrite: request.overwrite ?? false, makeFolder: true, isSource: project.isSource };
    await checkOutput(path, output);
    const { text, rejected } =
      format === 'csv' ? { text: csvOf(COLUMNS, labels.map(rowOf)), rejected: [] } : await geoJson(work);
    await saveFile(path, text, output);
    return { labels: labels.length, rejected };
  }
  if (/\.(json|xml|txt|csv)$/i.test(path))
    throw new UserError(
      `This format makes a folder with the images in it, not a file. Name a folder in place of ${path}.`,
    );
  return saveFolder(path, (folder) =>
    format === 'folders' ? writeClassFolders(work, folder) : writeSet(work, format, folder),
  );
}

const COLUMNS = ['source', 'label', 'role', 'x0', 'y0', 'x1', 'y1'];

function rowOf({ source, label, role, box: [x0, y0, x1, y1] }: PlacedLabel): Record<string, string | number> {
  return { source, label, role, x0, y0, x1, y1 };
}

async function geoJson(work: Export): Promise<{ text: string; rejected: Rejection[] }> {
  const sources = await describeSources(work);
  const features = sources.flatMap(({ labels, facts }) =>
    labels.map((label, index) => ({
      positions: ('outlines' in facts && facts.outlines?.[index]) || [],
      properties: rowOf(label),
    })),
  );
  return {
    text: geoJsonOf(features),
    rejected: sources.map(({ facts }) => facts).filter((facts) => 'reason' in facts),
  };
}

async function describeSources({
  workers,
  project,
  labels: all,
  job,
}: Export): Promise<{ path: string; labels: PlacedLabel[]; facts: SourceFacts | Rejection }[]> {
  // Two scenes may have had one path, and only one of them is there now.
  const sources = groups(all, ({ source, fingerprint }) => `${fingerprint} ${source}`);
  return pMap(
    sources,
    async ([, labels], index) => {
      job.report('Reading sources', index / sources.length);
      const [{ source: path, fingerprint }] = labels;
      const facts = await workers.run('describeSource', { path, boxes: labels.map(({ box }) => box) });
      if ('reason' in facts || !fingerprint) return { path, labels, facts };
      // Boxes must not be written for another image that has taken a scene's name.
      const scene = project.scenes.withFingerprint(fingerprint) ?? {
        path,
        fingerprint,
        checksum: null,
        fileState: null,
      };
      const reason = (await lossOf(scene, path)) && 'it has changed since it was labelled';
      return { path, labels, facts: reason ? { path, reason } : facts };
    },
    { concurrency: 2 * workers.size, signal: job.signal },
  );
}

const classesOf = (labels: PlacedLabel[]): string[] => [...new Set(labels.map(({ label }) => label))];

async function writeClassFolders(
  { workers, project, labels, job }: Export,
  folder: string,
): Promise<LabelExportResult> {
  const folderNames = folderNamesOf(classesOf(labels));
  const stemOf = stemNamer();
  const batches = batchesOf(labels, BATCH_CHIPS);
  let done = 0;
  const write = async (batch: PlacedLabel[]): Promise<void> => {
    if (job.signal.aborted) return;
    const chips = batch.map(({ id, source, label, role }) => ({
      stem: join(folder, role, folderNames.get(label) ?? '', stemOf(source)),
      pixels: project.chips.read(id),
    }));
    await workers.run('writeChipFiles', chips);
    job.report('Writing chips', (done += batch.length) / labels.length);
  };
  // No thread may still be writing when a failed or cancelled export is cleared away.
  await pMap(batches, write, { concurrency: workers.size + 1, stopOnError: false }).catch(
    ({ errors }: AggregateError) => Promise.reject(errors[0] as Error),
  );
  job.signal.throwIfAborted();
  return { labels: done, rejected: [] };
}

/** A scene with chips in both roles is written once for each. */
async function writeSet(work: Export, format: keyof typeof setLayouts, folder: string): Promise<LabelExportResult> {
  const { job } = work;
  const layout = setLayouts[format];
  const placeFor = async (relativePath: string): Promise<string> => {
    job.signal.throwIfAborted();
    await mkdir(dirname(join(folder, relativePath)), { recursive: true });
    return join(folder, relativePath);
  };

  const stemOf = stemNamer();
  const images: AnnotatedImage[] = [];
  const rejected: Rejection[] = [];
  const sources = await describeSources(work);
  for (const [index, { path, labels, facts }] of sources.entries()) {
    job.report('Copying images', index / sources.length);
    if ('reason' in facts) {
      rejected.push(facts);
      continue;
    }
    for (const [role, objects] of groups(labels, ({ role }) => role)) {
      const name = stemOf(path) + extname(path);
      const to = await placeFor(join(layout.imageFolder(role), name));
      const refusal = await work.workers.run('copyImage', { from: path, to });
      if (refusal) {
        rejected.push(refusal);
        break;
      }
      images.push({ name, role, objects, width: facts.width, height: facts.height });
    }
  }
  if (images.length === 0) {
    throw new UserError(
      `No source image can be read (${rejected[0].path}: ${rejected[0].reason}). Class folders and CSV need none.`,
    );
  }
  for (const [path, text] of layout.documents(images, classesOf(work.labels)))
    await writeFile(await placeFor(path), text);
  return { labels: sum(images, ({ objects }) => objects.length), rejected };
}
