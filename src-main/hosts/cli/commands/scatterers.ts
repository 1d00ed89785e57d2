import { Option } from '@commander-js/extra-typings';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { MAX_SCATTERERS } from '../../../../src-preload/shared/constants.ts';
import { totalOf } from '../../../../src-preload/shared/scatterer-marks.ts';
import { ScattererCount } from '../../../../src-preload/shared/terms.ts';
import { percent } from '../../../../src-preload/shared/words.ts';
import { UserError } from '../../../errors.ts';
import { listFiles } from '../../../imagery/datasets/walk.ts';
import { Engines } from '../../../jobs/engines.ts';
import { checkOutput } from '../../../save-file.ts';
import { Project } from '../../../store/project.ts';
import type { FileFit } from '../../../workflows/scattering/scatterers.ts';
import { command, parsedBy, readOptionsOf, withImageryOptions } from '../options.ts';
import { endWhenUnread, print, reportRejections, table } from '../output.ts';
import { terminalJob } from '../session.ts';

const count = parsedBy(z.coerce.number().pipe(ScattererCount), `a whole number from 1 to ${MAX_SCATTERERS}`);

const region = parsedBy(
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.array(z.coerce.number<string>().int()).length(4))
    .transform(([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y }))
    .refine(({ width, height }) => width > 0 && height > 0),
  'the pixel edges x0,y0,x1,y1, such as 0,0,128,128',
);

function summaryOf({ path, kind, centres, explained, clutterShare, assumed }: FileFit): string {
  const found = `${totalOf({ kind, centres })}${kind === 'asc' ? '' : ', since the image has no phase'}`;
  const energy = `${percent(explained)} of the central energy explained; clutter holds ${percent(clutterShare)}`;
  return `${path}: ${found}; ${energy}${assumed.length > 0 ? `. Assumed: ${assumed.join(', ')}` : ''}`;
}

function tableOf({ kind, centres }: FileFit): string {
  const header = ['x', 'y', 'amplitude', 'phase °', 'length m', 'orientation °', 'γ ns', 'α'];
  const rows = centres.map(({ x, y, amplitude, phaseDeg, lengthM, orientationDeg, gammaS, alpha }) => [
    x.toFixed(2),
    y.toFixed(2),
    String(Number(amplitude.toPrecision(4))),
    phaseDeg?.toFixed(0) ?? '',
    lengthM > 0 ? lengthM.toFixed(2) : '',
    orientationDeg?.toFixed(2) ?? '',
    gammaS === null ? '' : (gammaS * 1e9).toFixed(2),
    alpha?.toFixed(2) ?? '',
  ]);
  const shown = kind === 'asc' ? header.length - Number(centres.every(({ alpha }) => alpha === null)) : 3;
  return table(
    header.slice(0, shown),
    rows.map((row) => row.slice(0, shown)),
  );
}

export const scatterersCommand = withImageryOptions(
  command('scatterers', 'fit scattering centres to complex chips, or bright points to magnitude ones'),
)
  .argument('[paths...]', 'chip files, or folders of them')
  .option('--count <number>', 'how many (default: all that stand above the clutter)', count)
  .option('--box <x0,y0,x1,y1>', 'fit only this part of each image', region)
  .addOption(
    new Option('-p, --project <file>', "fit this project's chips, and keep the fits in it").conflicts([
      'count',
      'box',
      'pictures',
      // A project's chips have their own geometry.
      ...['depression', 'spacing', 'scale', 'rangeDirection', 'plane', 'band'],
    ]),
  )
  .option('-o, --out <file>', 'also save them, as .csv or .geojson, or for one image as .png')
  .option('--pictures <folder>', 'also save a PNG of each image there')
  .option('--overwrite', 'replace files that exist')
  .action(async (paths, options) => {
    const { exportFormatOf, fitFiles, fitProject, saveScatterers } =
      await import('../../../workflows/scattering/scatterers.ts');
    const { out, pictures } = options;
    if (paths.length > 0 === (options.project !== undefined)) throw new UserError('Give either files or --project.');
    const { files, rejected } = await listFiles(paths);
    reportRejections(rejected);

    // Checked first, so that a long run is not lost to a wrong name.
    const isOnePicture = out !== undefined && exportFormatOf(out) === 'png';
    if (isOnePicture && files.length !== 1)
      throw new UserError('A PNG shows one image. For many, give --pictures a folder.');
    const stemOf =
      pictures === undefined ? undefined : (await import('../../../imagery/datasets/set-layouts.ts')).stemNamer();
    const pngPaths = new Map(stemOf && files.map((file) => [file, join(pictures!, `${stemOf(file)} scatterers.png`)]));
    const sources = new Set(files.map((file) => resolve(file)));
    const output = { overwrite: options.overwrite ?? false, isSource: (path: string) => sources.has(path) };
    if (out !== undefined) await checkOutput(out, output);
    for (const path of pngPaths.values()) await checkOutput(path, { ...output, makeFolder: true });
    if ((out ?? pictures ?? options.project) === undefined) endWhenUnread();

    using project = options.project === undefined ? undefined : new Project(options.project);
    await using engines = new Engines();
    const request = {
      options: readOptionsOf(options),
      region: options.box,
      count: options.count,
      withPng: isOnePicture || pngPaths.size > 0,
    };
    const job = terminalJob();
    const saved: FileFit[] = [];
    for await (const result of project
      ? fitProject(engines.workers, project, job)
      : fitFiles(engines.workers, files, request, job)) {
      if ('reason' in result) {
        reportRejections([result]);
        continue;
      }
      const fit = { ...result, png: undefined };
      print(
        options,
        [fit],
        () => summaryOf(fit) + (files.length === 1 && fit.centres.length > 0 ? `\n${tableOf(fit)}` : ''),
      );
      if (pngPaths.has(fit.path)) await saveScatterers(pngPaths.get(fit.path)!, [result], { makeFolder: true });
      if (out !== undefined) saved.push(isOnePicture ? result : fit);
    }
    if (out !== undefined && saved.length > 0) await saveScatterers(out, saved);
  });
