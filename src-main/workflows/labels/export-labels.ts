import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { groups, sum } from 'd3-array';
import pMap from 'p-map';
import type { LabelExportRequest, LabelExportResult } from '../../../src-preload/contract/labels.ts';
import { cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import type { ReadOptions, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { AnnotatedImage } from '../../imagery/annotations/annotation.ts';
import { cornersText } from '../../imagery/annotations/table.ts';
import { folderNamesOf } from '../../imagery/datasets/class-folders.ts';
import type { SourceFacts } from '../../imagery/datasets/export-tasks.ts';
import { setLayouts, stemNamer, type SetLayout } from '../../imagery/datasets/set-layouts.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import { checkOutput, saveFile, saveFolder } from '../../save-file.ts';
import type { PlacedLabel } from '../../store/chips.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { csvInTurns, geoJsonInTurns } from '../long-texts.ts';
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
  const columns = labels.some(({ corners }) => corners) ? [...COLUMNS, 'corners'] : COLUMNS;
  if (labels.length === 0) throw new UserError('The project has no labelled chips to export.');
  const work = { workers, project, labels, job };

  if (format === 'csv' || format === 'geojson') {
    const output = { overwrite: request.overwrite ?? false, makeFolder: true, isSource: project.isSource };
    await checkOutput(path, output);
    const { text, rejected } =
      format === 'csv' ? { text: await csvInTurns(columns, labels, rowOf), rejected: [] } : await geoJson(work);
    await saveFile(path, text, output);
    return { labels: labels.length, rejected };
  }
  if (/\.(json|xml|txt|csv)$/i.test(path))
    throw new UserError(
      `This format makes a folder with the images in it, not a file. Name a folder in place of ${path}.`,
    );
  return saveFolder(path, (folder) =>
    format === 'folders'
      ? writeClassFolders(work, folder)
      : writeSet(work, setLayouts[format], folder, request.keepOriginals),
  );
}

const COLUMNS = ['source', 'label', 'role', 'x0', 'y0', 'x1', 'y1'];

function rowOf({ source, label, role, box, corners }: PlacedLabel): Record<string, string | number | undefined> {
  const [x0, y0, x1, y1] = box;
  return { source, label, role, x0, y0, x1, y1, corners: cornersText(corners) };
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
    text: await geoJsonInTurns(features, (feature) => feature),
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
      const outlines = labels.map(({ box, corners }) => corners ?? cornersOf(box));
      const facts = await workers.run('describeSource', { path, outlines });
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

/** No thread may still be writing when a failed or cancelled export is cleared away. */
async function writeAll<Item, Result>(
  { workers, job }: Export,
  items: Item[],
  write: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const unlessCancelled = (item: Item): Promise<Result> => (job.signal.throwIfAborted(), write(item));
  const results = await pMap(items, unlessCancelled, { concurrency: workers.size + 1, stopOnError: false }).catch(
    ({ errors }: AggregateError) => Promise.reject(errors[0] as Error),
  );
  job.signal.throwIfAborted();
  return results;
}

async function writeClassFolders(work: Export, folder: string): Promise<LabelExportResult> {
  const { workers, project, labels, job } = work;
  const folderNames = folderNamesOf(classesOf(labels));
  const stemOf = stemNamer();
  const batches = batchesOf(labels, BATCH_CHIPS);
  let done = 0;
  const write = async (batch: PlacedLabel[]): Promise<void> => {
    const chips = batch.map(({ id, source, label, role }) => ({
      stem: join(folder, role, folderNames.get(label) ?? '', stemOf(source)),
      pixels: project.chips.read(id),
    }));
    await workers.run('writeChipFiles', chips);
    job.report('Writing chips', (done += batch.length) / labels.length);
  };
  await writeAll(work, batches, write);
  return { labels: done, rejected: [] };
}

/** A scene is on one side of the split with all its boxes: that of most of them, and in a tie the test's. */
const roleOfScene = (labels: PlacedLabel[]): Role =>
  2 * labels.filter(({ role }) => role === 'train').length > labels.length ? 'train' : 'test';

function readOptionsFor({ scenes, chips }: Project, { id, fingerprint }: PlacedLabel): ReadOptions {
  const scene = fingerprint ? scenes.withFingerprint(fingerprint) : undefined;
  return scene?.options ?? { geometry: chips.record(id).geometry };
}

async function writeSet(
  work: Export,
  layout: SetLayout,
  folder: string,
  keepOriginal?: boolean,
): Promise<LabelExportResult> {
  const { workers, project, job } = work;
  const placeFor = async (relativePath: string): Promise<string> => {
    job.signal.throwIfAborted();
    await mkdir(dirname(join(folder, relativePath)), { recursive: true });
    return join(folder, relativePath);
  };

  const stemOf = stemNamer();
  const sources = await describeSources(work);
  const rejected = sources.map(({ facts }) => facts).filter((facts) => 'reason' in facts);
  const readable = sources.filter(({ facts }) => !('reason' in facts));
  let [done, changedRoles] = [0, 0];
  const write = async ({ path, labels }: (typeof sources)[number]): Promise<AnnotatedImage[]> => {
    const role = roleOfScene(labels);
    const stem = await placeFor(join(layout.imageFolder(role), stemOf(path)));
    const objects = labels.map(({ label, box, corners }) => ({ label, box, corners }));
    const options = readOptionsFor(project, labels[0]);
    const request = { path, options, objects, stem, extension: layout.extension, keepOriginal };
    const written = await workers.run('writeSetImages', request);
    job.report('Writing images', ++done / readable.length);
    if ('reason' in written) return (rejected.push(written), []);
    changedRoles += labels.filter((label) => label.role !== role).length;
    return written.map((image) => ({ ...image, role }));
  };
  const images = (await writeAll(work, readable, write)).flat();
  if (images.length === 0) {
    throw new UserError(
      `No source image can be read (${rejected[0].path}: ${rejected[0].reason}). Class folders and CSV need none.`,
    );
  }
  for (const [path, text] of layout.documents(images, classesOf(work.labels)))
    await writeFile(await placeFor(path), text);
  return { labels: sum(images, ({ objects }) => objects.length), rejected, ...(changedRoles > 0 && { changedRoles }) };
}
