// Options that several commands share.
import { Command, InvalidArgumentError, Option, type OptionValues } from '@commander-js/extra-typings';
import * as z from 'zod';
import { AXES } from '../../../src-preload/shared/constants.ts';
import { directionAt } from '../../../src-preload/shared/geometry.ts';
import {
  ClassName,
  Geometry,
  Plane,
  type RangeDirection,
  Scale,
  SiteName,
  Time,
  type ReadOptions,
  type Settings,
} from '../../../src-preload/shared/terms.ts';

/** An option's parser, from a schema. */
export function parsedBy<Value>(schema: z.ZodType<Value>, expected: string): (text: string) => Value {
  return (text) => {
    const parsed = schema.safeParse(text.trim() === '' ? undefined : text);
    if (!parsed.success) throw new InvalidArgumentError(`Expected ${expected}.`);
    return parsed.data;
  };
}

export const siteName = parsedBy(SiteName, 'a name of 1 to 200 characters');
export const time = parsedBy(Time, 'a time such as 2026-03-04T05:06Z, or a date alone');

export const positiveInteger = parsedBy(z.coerce.number().int().positive(), 'a whole number above 0');

export const className = parsedBy(ClassName, 'a name of 1 to 200 characters');

const depression = parsedBy(z.coerce.number().pipe(Geometry.shape.depressionDeg.unwrap()), 'degrees between 0 and 90');

const metres = z.coerce.number<string>().positive();
const spacing = parsedBy(
  z
    .string()
    .transform((text) => text.split('x'))
    .pipe(z.array(metres).max(2))
    .transform(([x, y = x]) => ({ x, y })),
  'metres, such as 0.2, or 0.2x0.3 for columns and rows',
);

const rangeDirection = parsedBy(
  z.union([z.enum(AXES), z.coerce.number().transform(directionAt)]),
  'up, down, left, right, or degrees clockwise from up',
);

/** A command that can print JSON. */
export function command(name: string, description: string): Command<[], { json?: true }> {
  return new Command(name).description(description).option('--json', 'print one JSON object a line');
}

export function projectCommand(name: string, description: string): Command<[], { json?: true; project: string }> {
  return command(name, description).requiredOption('-p, --project <file>', 'the project file');
}

export type ImageryOptions = {
  depression?: number;
  spacing?: Geometry['spacingM'];
  scale?: Scale;
  rangeDirection?: RangeDirection;
  plane?: Plane;
  band?: string;
};

export function withImageryOptions<Args extends unknown[], Options extends OptionValues>(
  base: Command<Args, Options>,
): Command<Args, Options & ImageryOptions> {
  const options = [
    new Option('--depression <degrees>', 'the depression angle').argParser(depression),
    new Option('--spacing <metres>', 'the pixel spacing: 0.2, or 0.2x0.3 for columns and rows').argParser(spacing),
    new Option('--scale <scale>', 'what the values are (assumed: amplitude)').choices(Scale.options),
    new Option(
      '--range-direction <way>',
      'the way in which range grows and shadows fall: up, down, left, right, or degrees clockwise from up',
    ).argParser(rangeDirection),
    new Option('--plane <plane>', 'the image plane (assumed: slant)').choices(Plane.options),
    new Option('--band <band>', 'a name, a number from 1, or iq for a complex pair'),
  ];
  for (const option of options) base.addOption(option.helpGroup('What the files leave unsaid:'));
  return base;
}

export function readOptionsOf({
  depression,
  spacing,
  scale,
  rangeDirection,
  plane,
  band,
}: ImageryOptions): ReadOptions {
  const given = Object.entries({ depressionDeg: depression, spacingM: spacing, scale, rangeDirection, plane });
  return { band, geometry: Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
}

export type ModelOptions = {
  project?: string;
  model?: string;
};

export function withModelOptions<Args extends unknown[], Options extends OptionValues>(
  base: Command<Args, Options>,
): Command<Args, Options & ModelOptions> {
  base.addOption(new Option('-p, --project <file>', "use this project's live model").conflicts('model'));
  base.option('-m, --model <file>', 'use this model file');
  return base;
}

/** Collects `--set name=value`. */
export function addSetting(text: string, settings: Settings = {}): Settings {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Expected name=value.');
  const flag = z.stringbool({ truthy: ['true'], falsy: ['false'] });
  return { ...settings, [name]: z.union([flag, z.coerce.number(), z.string()]).parse(value) };
}
