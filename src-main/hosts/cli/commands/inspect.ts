import * as z from 'zod';
import { ASSUMED_GEOMETRY } from '../../../../src-preload/shared/constants.ts';
import { geometryFacts } from '../../../../src-preload/shared/geometry-words.ts';
import type { Inspection, InspectedPixel } from '../../../imagery/inspect.ts';
import { command, parsedBy, readOptionsOf, withImageryOptions } from '../options.ts';
import { print, reportRejections, table } from '../output.ts';

const coordinate = z.string().trim().regex(/^\d+$/).transform(Number);
const pixel = parsedBy(
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.tuple([coordinate, coordinate]))
    .transform(([x, y]) => ({ x, y })),
  'a column and a row counted from 0, such as 64,32',
);

const figure = (value: number, digits = 7): string => String(Number(value.toPrecision(digits)));

function factsOf(inspection: Inspection): string {
  const { format, width, height, complex, bands, band, geometry, radar, centre, metadata } = inspection;
  const geometryLines = geometryFacts(inspection).map(({ field, title, text, origin }): [string, string] => [
    title,
    field in geometry || field in ASSUMED_GEOMETRY ? `${text.toLowerCase()} (${origin})` : 'not known',
  ]);
  const facts = Object.entries({
    Format: format,
    Size: `${width} x ${height}, ${complex ? 'complex' : 'real'}`,
    Band: bands.length > 1 ? `${band} (of ${bands.join(', ')})` : band,
    ...Object.fromEntries(geometryLines),
    'Centre frequency': radar.centreFrequencyHz && `${figure(radar.centreFrequencyHz / 1e9, 4)} GHz`,
    Bandwidth: radar.bandwidthHz && `${figure(radar.bandwidthHz / 1e6, 4)} MHz`,
    Centre: centre && `latitude ${centre.lat.toFixed(6)}, longitude ${centre.lon.toFixed(6)}`,
    ...metadata,
  }).filter(([, value]) => value);
  const labelWidth = Math.max(...facts.map(([label]) => label.length));
  return facts
    .map(([label, value]) => `  ${label.padEnd(labelWidth)}  ${String(value).replace(/\s+/g, ' ')}`)
    .join('\n');
}

function pixelTable(pixels: InspectedPixel[]): string {
  const fields = (['value', 're', 'im', 'lat', 'lon'] as const).filter(
    (field) => field === 'value' || pixels.some((each) => field in each),
  );
  const cell = (each: InspectedPixel, field: (typeof fields)[number]): string => {
    const value = each[field];
    if (value === undefined) return field === 'value' ? 'nodata' : '';
    return field === 'lat' || field === 'lon' ? value.toFixed(7) : figure(value);
  };
  return table(
    ['x', 'y', ...fields],
    pixels.map((each) => [each.x, each.y, ...fields.map((field) => cell(each, field))]),
  );
}

function describe([found]: Inspection[]): string {
  return `${found.path}\n${factsOf(found)}${found.pixels.length > 0 ? `\n\n${pixelTable(found.pixels)}` : ''}`;
}

export const inspectCommand = withImageryOptions(command('inspect', "show an image's size, geometry and pixel values"))
  .argument('<files...>', "image files, or vendors' products by folder, zip or file")
  .option(
    '--pixel <x,y>',
    'also show this pixel (may be repeated)',
    (text, earlier: { x: number; y: number }[] = []) => [...earlier, pixel(text)],
  )
  .action(async (paths, options) => {
    const { inspectFiles } = await import('../../../workflows/inspect.ts');
    for await (const found of inspectFiles(paths, options.pixel ?? [], readOptionsOf(options))) {
      if ('reason' in found) reportRejections([found]);
      else print(options, [found], describe);
    }
  });
