import * as z from 'zod';
import { DEFAULT_SIZES } from '../../../../src-preload/shared/measure.ts';
import { DetectionSettings, type Answer, type ReadOptions } from '../../../../src-preload/shared/terms.ts';
import { UserError } from '../../../errors.ts';
import { validated } from '../../../validation.ts';
import { listFiles } from '../../../imagery/datasets/walk.ts';
import { Engines } from '../../../jobs/engines.ts';
import { stepOf, type Job } from '../../../jobs/job.ts';
import { checkOutput, saveFile } from '../../../save-file.ts';
import { Project } from '../../../store/project.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { Adviser } from '../../../workflows/models/advice.ts';
import { Classifier } from '../../../workflows/models/classifier.ts';
import { groundChooser, type AreaFiles } from '../../../workflows/scenes/areas.ts';
import { detect } from '../../../workflows/scenes/detect.ts';
import type { DetectionRow } from '../../../workflows/scenes/export-detections.ts';
import {
  command,
  parsedBy,
  readOptionsOf,
  siteName,
  time,
  withImageryOptions,
  withModelOptions,
  type ModelOptions,
} from '../options.ts';
import { answerText, endWhenUnread, print, reportRejections, warn } from '../output.ts';
import { chosenModel, NoLiveModel, terminalJob } from '../session.ts';

const defaults = DetectionSettings.parse({});
const sensitivity = parsedBy(
  z.coerce.number().pipe(DetectionSettings.shape.sensitivity.unwrap()),
  'a number from 0 to 10',
);

const score = parsedBy(z.coerce.number().pipe(DetectionSettings.shape.minScore.unwrap()), 'a number from 0 to 1');

const size = parsedBy<{ px?: number; m?: number }>(
  z.union([
    z.coerce
      .number()
      .int()
      .positive()
      .transform((px) => ({ px })),
    z
      .string()
      .endsWith('m')
      .transform((text) => Number(text.slice(0, -1)))
      .pipe(z.number().positive())
      .transform((m) => ({ m })),
  ]),
  'a whole number of pixels above 0, or metres such as 4m',
);

const addPath = (path: string, paths: string[] = []): string[] => [...paths, path];

const usual = (limit: keyof typeof DEFAULT_SIZES): string =>
  `(default: ${DEFAULT_SIZES[limit].px} pixels, or ${DEFAULT_SIZES[limit].m}m if that is more)`;

function describe({ path, box, score, strength, lengthM, widthM, lon, lat, ...row }: DetectionRow): string {
  const position = lon !== undefined && lat !== undefined && `lat ${lat.toFixed(6)} lon ${lon.toFixed(6)}`;
  const answer = row.best && answerText(row as Answer);
  return [
    path,
    box.join(' '),
    strength === undefined ? `score ${score?.toFixed(2) ?? 'unknown'}` : `${strength.toFixed(1)} dB`,
    position,
    answer,
    lengthM && `${lengthM} x ${widthM} m`,
  ]
    .filter(Boolean)
    .join('\t');
}

/** Checked first, so that a long search is not lost to a wrong name. */
async function saverFor(path: string, overwrite = false): Promise<(rows: DetectionRow[]) => Promise<void>> {
  const write = (await import('../../../workflows/scenes/export-detections.ts')).detectionWriter(path);
  await checkOutput(path, { overwrite });
  return (rows) => saveFile(path, write(rows));
}

/** Gives detections as they are found. `advice` comes when a scene is done. */
async function* searchFiles(
  engines: Engines,
  search: ModelOptions & AreaFiles & { paths: string[]; options: ReadOptions; settings: DetectionSettings },
  job: Job,
): AsyncGenerator<{ path: string; rows: DetectionRow[]; advice?: string[] }> {
  const { paths, options: given, settings } = search;
  const model = await chosenModel(search).catch((fault) => {
    if (!(fault instanceof NoLiveModel)) throw fault;
    return void warn(`${search.project} has no live model, so the objects are found but not named.`);
  });
  if (model) engines.compute.warmUp();
  const { files, rejected } = await listFiles(paths);
  reportRejections(rejected);
  using project = search.project === undefined ? undefined : new Project(search.project);
  const groundOf = await groundChooser(engines.workers, search, project);

  for (const [index, path] of files.entries()) {
    try {
      const within = await groundOf({ path, options: given });
      if (within?.length === 0) warn(`Warning: ${path}: the areas leave nothing of it to search.`);
      const estimated = model && (await engines.workers.run('estimateInScene', { scene: { path, options: given } }));
      const adviser = new Adviser(model?.measuredOn, 'detections');
      const request = { path, options: { ...given, estimated }, settings, detector: model?.detector, model, adviser };
      for await (const detections of detect(
        engines,
        { ...request, within },
        stepOf(job, 'Detecting', index, files.length),
      ))
        yield { path, rows: detections.map(({ answer, ...detection }) => ({ path, ...detection, ...answer })) };
      const advice = model ? await adviser.advice(new Classifier(engines.compute, model), 'command') : [];
      yield { path, rows: [], advice };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      reportRejections([{ path, reason: error.message.replace(`${path}: `, '') }]);
    }
  }
}

export const detectCommand = withImageryOptions(
  withModelOptions(command('detect', 'find the targets in scenes, and with a model name them')),
)
  .argument('[scenes...]', "scene files, or folders of them (default with --save: the project's, or the site's)")
  .option(
    '--sensitivity <0-10>',
    'higher finds fainter objects, and more false ones',
    sensitivity,
    defaults.sensitivity,
  )
  .option(
    '--min-size <size>',
    `the least length of a box's longer side: pixels, or metres as 4m ${usual('least')}`,
    size,
  )
  .option('--max-size <size>', `the greatest length of a box's longer side ${usual('most')}`, size)
  .option('--min-score <0-1>', "the least score of a detection (default: the learned detector's own)", score)
  .option('--cfar', 'search with the CFAR, even if the model has a learned detector')
  .option('--within <file>', 'search only in the polygons of this GeoJSON, KML or KMZ file (may be repeated)', addPath)
  .option('--leave-out <file>', 'leave out the polygons of such a file, as for a land mask (may be repeated)', addPath)
  .option('-o, --out <file>', 'also save the detections, as .csv or .geojson')
  .option('--overwrite', 'replace that file if it exists')
  .option('--save', 'keep the scenes and their detections in the project')
  .option('--site <name>', 'with --save: the site that the scenes are passes over', siteName)
  .option('--time <iso>', 'with --save: when the scenes were taken, where their files do not say', time)
  .option('--resume', 'with --save: search only the scenes that an interrupted search did not finish, as it would have')
  .action(async (paths, options) => {
    if (options.save && options.project === undefined) throw new UserError('--save needs a project: give --project.');
    if (!options.save && (options.site ?? options.time ?? options.resume))
      throw new UserError('--site, --time and --resume need --save.');
    if (options.save && (options.within ?? options.leaveOut))
      throw new UserError("A saved search keeps to the project's areas. Add those files with `trihedral areas`.");
    if (!options.save && paths.length === 0) throw new UserError('Give the scenes to search.');
    const settings = validated(DetectionSettings, {
      sensitivity: options.sensitivity,
      minSizePx: options.minSize?.px,
      maxSizePx: options.maxSize?.px,
      minSizeM: options.minSize?.m,
      maxSizeM: options.maxSize?.m,
      minScore: options.minScore,
      cfar: options.cfar,
    });
    const save = options.out === undefined ? undefined : await saverFor(options.out, options.overwrite);
    if (!save && !options.save) endWhenUnread();
    await using engines = new Engines();
    const job = terminalJob();
    const saved: DetectionRow[] = [];
    const advised = new Map<string, string[]>();
    let [count, searched] = [0, 0];
    const search = { ...options, paths, settings, options: readOptionsOf(options) };
    const findings = options.save
      ? (await import('../saved-search.ts')).searchAndSave(engines, { ...search, project: options.project! }, job)
      : searchFiles(engines, search, job);
    for await (const { path, rows, advice } of findings) {
      print(options, rows, () => rows.map(describe).join('\n'));
      if (save) for (const row of rows) saved.push(row);
      count += rows.length;
      for (const text of advice ?? []) advised.set(text, [...(advised.get(text) ?? []), path]);
      if (advice) searched++;
    }
    for (const [text, [first, ...others]] of advised) {
      warn(`Warning: ${first}${others.length > 0 ? ` and ${counted(others.length, 'other scene')}` : ''}: ${text}`);
    }
    if (searched === 0) return;
    await save?.(saved);
    if (!options.json) warn(`${counted(count, 'detection')} in ${counted(searched, 'scene')}`);
  });
