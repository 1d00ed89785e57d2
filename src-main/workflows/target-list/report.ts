// What the formats of an export share.
import type { Box, Stretch } from '../../../src-preload/shared/terms.ts';
import { CLASS_COLOURS } from '../../../src-preload/shared/constants.ts';
import { lonLatText, pixelText, sizeText } from '../../../src-preload/shared/target-list.ts';
import { count, percent, utcMinute } from '../../../src-preload/shared/words.ts';
import { UserError } from '../../errors.ts';
import type { Picture } from '../../imagery/display/pictures.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import { batchesOf } from '../batches.ts';
import { CUT_BATCH } from '../scenes/targets.ts';
import type { ListedScene, ListedTarget, TargetRow } from './list.ts';

/** A file with a picture of each is then about 100 MB, which is as much as a browser or Google Earth opens well. */
export const MAX_PICTURED_TARGETS = 10_000;

/** With room for the shadow. */
const PICTURE = { context: 2.25, maxSidePx: 192 };

/** The class colours of the dark theme, since they are drawn on imagery. */
export const COLOURS: Record<(typeof CLASS_COLOURS)[number], string> = {
  ...{ sky: '#5cb6e9', orange: '#e69f00', green: '#019e72', pink: '#cc79a7', yellow: '#f0e442' },
  ...{ blue: '#2a74bf', vermilion: '#d55e00', mint: '#a4f6ed', violet: '#998bf5', rose: '#fcb4be' },
};

export interface Report {
  engines: Engines;
  project: Project;
  job: Job;
  scenes: ListedScene[];
  title: string;
  summary?: string;
  selection?: string;
  analyst: string;
  preparedAt: string;
}

export const colourOf = ({ classes }: Project, classId: number | null): string =>
  classId === null ? '#ffffff' : COLOURS[CLASS_COLOURS[classes.state(classId).colour % CLASS_COLOURS.length]];

/** Its class, or why it has none. */
export function headingOf(row: Pick<TargetRow, 'class' | 'decision' | 'possibly' | 'best'>): string {
  if (row.class !== null) return row.class;
  if (row.decision !== 'open') return row.decision === 'unsure' ? 'Unsure' : 'Dismissed';
  if (row.possibly !== null) return `Possibly ${row.possibly}`;
  return row.best === null ? 'No class' : 'Unknown';
}

/** Who stands behind its class. */
export function standingOf({
  status,
  decision,
  decidedBy,
  confidence,
  best,
  possibly,
  proposedClass,
}: TargetRow): string {
  const by = decidedBy ? ` by ${decidedBy}` : '';
  if (status === 'confirmed') return `Confirmed${by}`;
  if (status === 'predicted') return `Predicted, ${percent(confidence!, 0)}`;
  if (decision !== 'open') return `Set aside${by}`;
  if (proposedClass !== null) return `Another tool proposes ${proposedClass}`;
  return best === null || possibly !== null ? 'Not reviewed' : `Nearest class: ${best}`;
}

export const placeOf = ({ lon, lat, box }: TargetRow): string =>
  lon === null || lat === null ? pixelText(box) : lonLatText({ lon, lat });

export const sizeAndOriginOf = ({ size, row }: ListedTarget): string => `${sizeText(size)}, ${row.origin}`;

export const timeOf = (time: string | null): string => (time === null ? 'Time not known' : utcMinute(time));

export function modelOf({ versions, demo }: Project): string {
  const live = versions.live();
  return `${live ? `Version ${live.version}, ${live.method}` : 'None'}${demo.isSimulated() ? ' (simulated imagery)' : ''}`;
}

export async function picturesOf(
  workers: WorkerPool,
  source: RasterSource,
  boxes: Box[],
  job: Job,
  stretch?: Stretch,
): Promise<Picture[]> {
  const batches = batchesOf(boxes, CUT_BATCH).map((batch) => ({ source, boxes: batch, stretch, ...PICTURE }));
  const pictures: Picture[] = [];
  for await (const batch of workers.map('pictureBoxes', batches, job.signal))
    job.report('Picturing targets', pictures.push(...batch) / boxes.length);
  return pictures;
}

/** By id, for the targets of the scenes that can be read. */
export async function targetPictures({ engines: { workers }, scenes, job }: Report): Promise<Map<number, Picture>> {
  const total = scenes.reduce((sum, { targets }) => sum + targets.length, 0);
  if (total > MAX_PICTURED_TARGETS) {
    const limit = `A briefing or KMZ holds ${count(MAX_PICTURED_TARGETS)} targets, and this list has ${count(total)}.`;
    throw new UserError(`${limit} Choose fewer scenes or classes, or save it as CSV or GeoJSON.`);
  }
  const byId = new Map<number, Picture>();
  for (const [index, { file, targets }] of scenes.entries()) {
    if (!file) continue;
    const boxes = targets.map(({ row }) => row.box);
    const pictures = await picturesOf(
      workers,
      file.source,
      boxes,
      stepOf(job, 'Picturing targets', index, scenes.length),
    );
    targets.forEach(({ row }, at) => byId.set(row.id, pictures[at]));
  }
  return byId;
}
