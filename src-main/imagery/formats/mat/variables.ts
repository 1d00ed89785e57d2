// What MAT files of either version share: which variable is the image, and AFRL SAMPLE's names for its geometry.
import { UserError } from '../../../errors.ts';
import type { Samples } from '../../pixels.ts';
import type { Region } from '../../raster.ts';
import { axesOf } from '../array.ts';
import { MAX_BANDS } from '../limits.ts';
import { type Description, pairedBands, type StoredImage } from '../stored-image.ts';

/** A numeric or character array. A field of a struct is named `struct.field`. */
export interface Variable {
  name: string;
  shape: number[];
  complex: boolean;
  isTextOrMask: boolean;
  /** The values, or their real and imaginary parts. */
  read(band: number, region: Region, step: number): Promise<Samples[]>;
}

/** Structs are searched this deep, and a file for this many variables. */
export const MAX_DEPTH = 4;
export const MAX_VARIABLES = 2000;

const SAMPLE_IMAGE = 'complex_img';
const MAX_TEXT_LENGTH = 200;

const fieldOf = ({ name }: Variable): string => name.slice(name.lastIndexOf('.') + 1);
const lengthOf = ({ shape }: Variable): number => shape.reduce((product, side) => product * side, 1);

async function describe(variables: Variable[]): Promise<Description> {
  const valuesOf = async (field: string): Promise<number[]> => {
    const variable = variables.find((each) => fieldOf(each) === field);
    if (variable?.shape.length !== 2 || lengthOf(variable) === 0 || lengthOf(variable) > MAX_TEXT_LENGTH) return [];
    const [values] = await variable.read(0, { x: 0, y: 0, width: variable.shape[1], height: 1 }, 1);
    // Values are read in single precision, which shows as noise past the seventh digit.
    return Array.from(values, (value) => Number(value.toPrecision(7)));
  };
  const number = async (field: string): Promise<number> => (await valuesOf(field)).at(0) ?? NaN;
  const text = async (field: string): Promise<string> => String.fromCharCode(...(await valuesOf(field)));
  const rangeSpacingM = await number('range_pixel_spacing');
  return {
    geometry: {
      spacingM: { x: (await number('xrange_pixel_spacing')) || rangeSpacingM, y: rangeSpacingM },
      depressionDeg: await number('elevation'),
    },
    radar: { centreFrequencyHz: await number('center_freq'), bandwidthHz: await number('bandwidth') },
    metadata: {
      Target: await text('target_name'),
      'Target azimuth (°)': await number('azimuth'),
      'Range resolution (m)': await number('range_resolution'),
      'Cross-range resolution (m)': await number('xrange_resolution'),
    },
  };
}

/** The image is `complex_img`, or else the largest array. Others of its shape are offered as bands. */
export async function imageOf(variables: Variable[]): Promise<StoredImage> {
  const matrices = variables.filter(({ shape }) => shape.filter((side) => side > 1).length >= 2 && !shape.includes(0));
  const [main] = matrices.toSorted(
    (a, b) =>
      Number(fieldOf(b) === SAMPLE_IMAGE) - Number(fieldOf(a) === SAMPLE_IMAGE) ||
      Number(a.isTextOrMask) - Number(b.isTextOrMask) ||
      lengthOf(b) - lengthOf(a) ||
      Number(b.complex) - Number(a.complex),
  );
  if (!main) throw new UserError('the MAT file holds no numeric matrix outside cell arrays and objects');
  const { width, height, bandCount } = axesOf(main.shape);
  const others = matrices.filter((other) => other !== main && other.shape.join() === main.shape.join());
  const alike = [main, ...others].slice(0, MAX_BANDS);
  const layers = alike.flatMap((variable) => Array.from({ length: bandCount }, (_, band) => ({ variable, band })));
  const bands = layers.map(({ variable, band }, layer) => ({
    name: bandCount > 1 ? `${variable.name} ${band + 1}` : variable.name,
    channels: variable.complex ? [2 * layer, 2 * layer + 1] : [2 * layer],
  }));
  // Real variables such as I and Q make one complex band.
  const offered = alike.some(({ complex }) => complex)
    ? bands
    : pairedBands(bands.map(({ name }) => name)).map(({ name, channels }) => ({
        name,
        channels: channels.map((layer) => 2 * layer),
      }));
  const description = await describe(variables);
  return {
    format: 'mat',
    width,
    height,
    block: { width: 1, height },
    signed: true,
    bands: offered,
    ...description,
    async read(channels, region, step) {
      const wanted = channels.filter((channel) => channel % 2 === 0).map((channel) => layers[channel / 2]);
      return (await Promise.all(wanted.map(({ variable, band }) => variable.read(band, region, step)))).flat();
    },
  };
}
