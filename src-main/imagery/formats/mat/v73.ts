// MAT 7.3 is HDF5 behind a text header. Its datasets list their sides in the reverse of MATLAB's order.
import { arrayReader, axesOf } from '../array.ts';
import type { ImageFile } from '../file.ts';
import { numbersOf } from '../samples.ts';
import type { StoredImage } from '../stored-image.ts';
import { type Dataset, elementOf, Hdf5File } from '../hdf5.ts';
import { imageOf, MAX_DEPTH, MAX_VARIABLES, type Variable } from './variables.ts';

function variableOf(file: Hdf5File, dataset: Dataset): Variable[] {
  const { names, metadata, attributes } = dataset;
  const { type, parts } = elementOf(dataset);
  const complex = parts !== undefined;
  const shape = metadata.shape?.toReversed();
  if (!type || !shape) return [];

  const read: Variable['read'] = async (band, region, step) => {
    const { rowAxis, columnAxis, bandAxis } = axesOf(shape);
    const perAxis = (row: number, column: number, ofBand: number, other: number): number[] =>
      shape
        .map((_, axis) => (axis === rowAxis ? row : axis === columnAxis ? column : axis === bandAxis ? ofBand : other))
        .reverse();
    const [width, height] = [Math.ceil(region.width / step), Math.ceil(region.height / step)];
    const starts = perAxis(region.y, region.x, band, 0);
    const slab = file.read(dataset, starts, perAxis(height, width, 1, 1), perAxis(step, step, 1, 1));
    const data = { samples: numbersOf(slab, type) };
    const readSlab = arrayReader({ shape: [height, width], columnMajor: true, type, complex, data });
    return readSlab(parts ?? [0], { x: 0, y: 0, width, height }, 1);
  };
  return [{ name: names.join('.'), shape, complex, isTextOrMask: attributes.includes('MATLAB_int_decode'), read }];
}

/** Names that start with # hold the contents of cells and objects. */
const isPlain = (names: string[], attributes: string[]): boolean =>
  names.length <= MAX_DEPTH + 1 &&
  !names[0].startsWith('#') &&
  !attributes.some((attribute) => attribute === 'MATLAB_sparse' || attribute === 'MATLAB_empty');

export async function open({ path }: ImageFile): Promise<StoredImage> {
  const file = await Hdf5File.open(path);
  try {
    // Groups count too, since they may hold one another in a loop.
    let count = 0;
    const datasets = [...file.datasets((...entry) => count++ < MAX_VARIABLES && isPlain(...entry))];
    return { ...(await imageOf(datasets.flatMap((dataset) => variableOf(file, dataset)))), close: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}
