// MSTAR's format: a text header, an optional native header, then big-endian planes of magnitude and of phase.
import type { RangeDirection } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { rawReader } from './blocks.ts';
import type { ImageFile } from './file.ts';
import { checkSize } from './limits.ts';
import { bytesOf, fromPolar, type SampleType } from './samples.ts';
import { bandsNamed, type Description, type StoredImage } from './stored-image.ts';

type Header = Partial<Record<string, string>>;

/** Real headers take about 2 KiB. */
const MAX_HEADER_BYTES = 2 ** 16;

/** Clutter scenes hold phase in 12 bits. */
const CLUTTER_RADIANS_PER_UNIT = (2 * Math.PI) / 4096;

const RANGE_BY_RADAR_POSITION: Partial<Record<string, RangeDirection>> = {
  bottom: 'up',
  top: 'down',
  left: 'right',
  right: 'left',
};

function hertz(text = ''): number {
  const unit = /([GM])Hz/i.exec(text)?.[1].toUpperCase();
  return parseFloat(text) * (unit === 'G' ? 1e9 : unit === 'M' ? 1e6 : 1);
}

function describe(header: Header): Description {
  const rangeDirection = RANGE_BY_RADAR_POSITION[header.RadarPosition?.toLowerCase() ?? ''];
  const [range, crossRange] = [Number(header.RangePixelSpacing), Number(header.CrossRangePixelSpacing)];
  const sideways = rangeDirection === 'left' || rangeDirection === 'right';
  return {
    geometry: {
      plane: 'slant',
      rangeDirection,
      spacingM: sideways ? { x: range, y: crossRange } : { x: crossRange, y: range },
      depressionDeg: Number(header.MeasuredDepression) || Number(header.DesiredDepression),
    },
    radar: { centreFrequencyHz: hertz(header.CenterFrequency), bandwidthHz: hertz(header.Bandwidth) },
    parentScene: header.ParentScene,
    metadata: {
      Target: header.TargetType,
      'Serial number': header.TargetSerNum,
      'Target azimuth (°)': header.TargetAz,
      Sensor: header.SensorName,
      Mode: header.RadarMode,
      Polarisation: header.Polarization,
      Collected: header.CollectionDate?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'),
      Site: header.Site,
      'Range resolution (m)': header.RangeResolution,
      'Cross-range resolution (m)': header.CrossRangeResolution,
      Classification: header.Classification,
    },
  };
}

/** Chips hold floats and clutter scenes integers, and only the length of the data tells which. */
function sampleTypeOf(header: Header, file: ImageFile, offset: number, pixelCount: number): SampleType {
  // The stated length comes first, or a chip that was cut in half would pass for a clutter scene.
  const dataBytes = Math.max(Number(header.PhoenixSigSize) || 0, file.size) - offset;
  return Math.round(dataBytes / (2 * pixelCount)) <= 2 ? 'u2' : 'f4';
}

export function open(file: ImageFile): StoredImage {
  const text = file.read(0, Math.min(file.size, MAX_HEADER_BYTES)).toString('latin1');
  const end = text.indexOf('[EndofPhoenixHeader]');
  if (end < 0) throw new UserError('truncated: the Phoenix header has no end');
  const fields = text.slice(0, end).matchAll(/^(\w+) *=(.*)$/gm);
  const header: Header = Object.fromEntries(fields.map(([, name, value]) => [name, value.trim()]));

  const [width, height] = [Number(header.NumberOfColumns), Number(header.NumberOfRows)];
  checkSize(width, height);
  const offset = Number(header.PhoenixHeaderLength) + Number(header.native_header_length ?? 0);
  if (!Number.isInteger(offset) || offset < end)
    throw new UserError('damaged: the Phoenix header misstates its length');
  const type = sampleTypeOf(header, file, offset, width * height);
  const planes = [0, 1].map((plane) => ({
    file,
    offset: offset + plane * width * height * bytesOf(type),
    bigEndian: true,
  }));
  const read = rawReader({ width, height, type, interleaved: 1 }, planes);
  return {
    format: 'phoenix',
    width,
    height,
    bands: bandsNamed([header.Polarization?.length ? header.Polarization : '1'], true),
    ...describe(header),
    async read(channels, region, step) {
      const [magnitudes, phases] = await read(channels, region, step);
      return fromPolar(magnitudes, phases, type === 'f4' ? 1 : CLUTTER_RADIANS_PER_UNIT);
    },
  };
}
