// MAT 7.3 is HDF5 behind a text header. Its datasets list their sides in the reverse of MATLAB's order.
import { Dataset, File, Group, type Metadata, ready } from 'h5wasm/node';
import { messageOf, UserError } from '../../../errors.ts';
import { arrayReader, axesOf } from '../array.ts';
import type { ImageFile } from '../file.ts';
import { checkMemory } from '../limits.ts';
import { isSampleType, numbersOf, type SampleType } from '../samples.ts';
import { complexPartsOf, type StoredImage } from '../stored-image.ts';
import { imageOf, MAX_DEPTH, MAX_VARIABLES, type Variable } from './variables.ts';

const hdf5 = await ready;
// Otherwise HDF5 prints its errors and carries on.
hdf5.activate_throwing_error_handler();

const TYPE_CLASS = { integer: 0, float: 1 };

function sampleTypeOf({ type, signed, size }: Metadata): SampleType | undefined {
  const code =
    type === TYPE_CLASS.float ? `f${size}` : type === TYPE_CLASS.integer ? `${signed ? 'i' : 'u'}${size}` : '';
  return isSampleType(code) ? code : undefined;
}

/** HDF5 reports a stack of calls, of which the innermost has the cause. */
function explained(error: unknown): unknown {
  if (error instanceof UserError) return error;
  const message = messageOf(error);
  if (message.includes('truncated file')) return new UserError('truncated: its HDF5 data ends early');
  return new UserError(
    `damaged: its HDF5 data cannot be read (${message.match(/(?<=minor: ).*/g)?.at(-1) ?? message})`,
  );
}

/** `Dataset.slice` would make an array of its own for every complex number. */
function readSlab(dataset: Dataset, starts: number[], counts: number[], strides: number[]): Uint8Array {
  const length = counts.reduce((product, count) => product * count, dataset.metadata.size);
  checkMemory(length, 'the window asked for');
  const pointer = hdf5._malloc(length);
  try {
    const [count, start, stride] = [counts, starts, strides].map((values) => values.map(BigInt).reverse());
    hdf5.get_dataset_data(dataset.file_id, dataset.path, count, start, stride, BigInt(pointer));
    return hdf5.HEAPU8.slice(pointer, pointer + length);
  } catch (error) {
    throw explained(error);
  } finally {
    hdf5._free(pointer);
  }
}

function variableOf(dataset: Dataset, name: string): Variable[] {
  const { metadata } = dataset;
  const members = metadata.compound_type?.members ?? [];
  const parts = complexPartsOf(members.map((member) => member.name));
  const complex = parts !== undefined && metadata.size === 2 * members[0].size;
  const type = sampleTypeOf(complex ? members[0] : metadata);
  const shape = metadata.shape?.toReversed();
  if (!type || !shape || 'MATLAB_empty' in dataset.attrs) return [];

  const read: Variable['read'] = async (band, region, step) => {
    checkMemory(
      (metadata.chunks ?? []).reduce((product, side) => product * side, metadata.size),
      'one compressed chunk',
    );
    const { rowAxis, columnAxis, bandAxis } = axesOf(shape);
    const perAxis = (row: number, column: number, ofBand: number, other: number): number[] =>
      shape.map((_, axis) =>
        axis === rowAxis ? row : axis === columnAxis ? column : axis === bandAxis ? ofBand : other,
      );
    const [width, height] = [Math.ceil(region.width / step), Math.ceil(region.height / step)];
    const slab = readSlab(
      dataset,
      perAxis(region.y, region.x, band, 0),
      perAxis(height, width, 1, 1),
      perAxis(step, step, 1, 1),
    );
    // The library hands over every type in this machine's byte order.
    const data = { samples: numbersOf(slab, type) };
    const readSlabImage = arrayReader({ shape: [height, width], columnMajor: true, type, complex, data });
    return readSlabImage(parts ?? [0], { x: 0, y: 0, width, height }, 1);
  };
  return [{ name, shape, complex, isTextOrMask: 'MATLAB_int_decode' in dataset.attrs, read }];
}

function* variablesIn(group: Group, path: string[]): Generator<Variable> {
  if (path.length > MAX_DEPTH || 'MATLAB_sparse' in group.attrs) return;
  // Names that start with # hold the contents of cells and objects. Links are not followed: they may name other files.
  const isLink = (key: string): boolean =>
    Boolean(group.get_external_link(`${group.path}/${key}`)?.filename) ||
    Boolean(group.get_link(`${group.path}/${key}`));
  for (const key of group.keys().filter((key) => !key.startsWith('#') && !isLink(key))) {
    const entry = group.get(key);
    if (entry instanceof Group) yield* variablesIn(entry, [...path, key]);
    else if (entry instanceof Dataset) yield* variableOf(entry, [...path, key].join('.'));
  }
}

export async function open({ path }: ImageFile): Promise<StoredImage> {
  let file: File | undefined;
  try {
    file = new File(path, 'r');
    return { ...(await imageOf([...variablesIn(file, []).take(MAX_VARIABLES)])), close: () => file?.close() };
  } catch (error) {
    file?.close();
    throw explained(error);
  }
}
