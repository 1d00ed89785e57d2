// An HDF5 file, through h5wasm's binding. Its own classes share one instance of the library, which a damaged file spoils.
import type { Metadata, ready } from 'h5wasm/node';
import { messageOf, UserError } from '../../errors.ts';
import { checkMemory } from './limits.ts';
import { isSampleType, type SampleType } from './samples.ts';
import { complexPartsOf } from './stored-image.ts';

type Library = Awaited<typeof ready>;

export interface Dataset {
  /** The names of the groups that lead to it, and its own. */
  names: string[];
  metadata: Metadata;
  attributes: string[];
}

const TYPE_CLASS = { integer: 0, float: 1, string: 3 };

const MAX_TEXT_BYTES = 200;

function sampleTypeOf({ type, signed, size }: Metadata): SampleType | undefined {
  const code =
    type === TYPE_CLASS.float ? `f${size}` : type === TYPE_CLASS.integer ? `${signed ? 'i' : 'u'}${size}` : '';
  return isSampleType(code) ? code : undefined;
}

/** The type of a dataset's numbers, and where the real and the imaginary part lie in a complex one. */
export function elementOf({ metadata }: Dataset): { type?: SampleType; parts?: number[] } {
  const members = metadata.compound_type?.members ?? [];
  const parts = complexPartsOf(members.map((member) => member.name));
  const complex = parts !== undefined && metadata.size === 2 * members[0].size;
  return complex ? { type: sampleTypeOf(members[0]), parts } : { type: sampleTypeOf(metadata) };
}

const binding = new URL('hdf5_util.js', import.meta.resolve('h5wasm/node')).href;
const { default: instantiate } = (await import(binding)) as { default: (options: object) => Promise<Library> };

let loading: Promise<Library> | undefined;

/** HDF5 reports a stack of calls, of which the innermost has the cause. */
function explained(error: unknown): UserError {
  const message = messageOf(error);
  if (message.includes('truncated file')) return new UserError('truncated: its HDF5 data ends early');
  const cause = message.match(/(?<=minor: ).*/g)?.at(-1) ?? message;
  return new UserError(`damaged: its HDF5 data cannot be read (${cause})`);
}

function guarded<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    // The library keeps a file open after a fault, and would take any later one in its place for the same.
    loading = undefined;
    throw explained(error);
  }
}

export class Hdf5File {
  readonly #library: Library;
  readonly #id: bigint;

  private constructor(library: Library, path: string) {
    this.#library = library;
    // Otherwise HDF5 prints its errors and carries on.
    library.activate_throwing_error_handler();
    this.#id = guarded(() => library.open(path, library.H5F_ACC_RDONLY, false, -1, -1));
  }

  static async open(path: string): Promise<Hdf5File> {
    return new Hdf5File(await (loading ??= instantiate({ printErr: () => undefined })), path);
  }

  /** Links are not followed, since they may name other files. */
  *datasets(enters: (names: string[], attributes: string[]) => boolean, group: string[] = []): Generator<Dataset> {
    const [library, id] = [this.#library, this.#id];
    const pathOf = (names: string[]): string => `/${names.join('/')}`;
    const children = guarded(() => library.get_names(id, pathOf(group), false));
    for (const child of children) {
      const names = [...group, child];
      const isLink = guarded(
        () => library.get_external_link(id, pathOf(names))?.filename || library.get_symbolic_link(id, pathOf(names)),
      );
      const kind = isLink ? undefined : guarded(() => library.get_type(id, pathOf(names)));
      if (kind !== library.H5G_GROUP && kind !== library.H5G_DATASET) continue;
      const attributes = guarded(() => library.get_attribute_names(id, pathOf(names)));
      if (!enters(names, attributes)) continue;
      if (kind === library.H5G_GROUP) yield* this.datasets(enters, names);
      else yield { names, attributes, metadata: guarded(() => library.get_dataset_metadata(id, pathOf(names))) };
    }
  }

  /** The bytes of a hyperslab, in this machine's byte order. */
  read({ names, metadata }: Dataset, starts: number[], counts: number[], strides: number[]): Uint8Array {
    const bytesIn = (sides: number[]): number => sides.reduce((product, side) => product * side, metadata.size);
    checkMemory(bytesIn(metadata.chunks ?? []), 'one compressed chunk');
    checkMemory(bytesIn(counts), 'the window asked for');
    const library = this.#library;
    // A scalar has no axes to select along.
    const [count, start, stride] = [counts, starts, strides].map((axes) => (axes.length > 0 ? axes.map(BigInt) : null));
    return guarded(() => {
      const pointer = library._malloc(bytesIn(counts));
      library.get_dataset_data(this.#id, names.join('/'), count, start, stride, BigInt(pointer));
      const bytes = library.HEAPU8.slice(pointer, pointer + bytesIn(counts));
      library._free(pointer);
      return bytes;
    });
  }

  /** The string that a scalar holds. */
  text(dataset: Dataset): string | undefined {
    const { type, vlen, shape } = dataset.metadata;
    if (type !== TYPE_CLASS.string || shape?.length !== 0) return undefined;
    const stored = Buffer.from(this.read(dataset, [], [], []));
    // One of variable length is a pointer into the library's memory.
    const bytes = vlen ? this.#library.HEAPU8.subarray(stored.readUInt32LE()) : stored;
    return Buffer.from(bytes.subarray(0, MAX_TEXT_BYTES)).toString().split('\0')[0];
  }

  close(): void {
    try {
      this.#library.close_file(this.#id);
    } catch {
      // Nothing was written, so nothing is lost.
      loading = undefined;
    }
  }
}
