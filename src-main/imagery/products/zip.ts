// A zip as a folder. Its members' paths start with a separator.
import { basename, dirname, join, sep } from 'node:path';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { messageOf, UserError, userMessageOf } from '../../errors.ts';
import { partOf } from '../formats/file.ts';
import { diskFiles, type Files } from './files.ts';
import { unpacked } from './unpacked.ts';

/** A product has tens of files. */
const MAX_MEMBERS = 2000;

const METHOD = { stored: 0, deflated: 8 };

/** The HDF5 library opens files by itself. */
const NEEDS_PATH = /\.(h5|hdf5?|nc|mat)$/i;

async function membersOf(zip: ZipFile): Promise<Map<string, Entry>> {
  if (zip.entryCount > MAX_MEMBERS)
    throw new UserError(`it is a ZIP archive of ${zip.entryCount} files, and not one product: unpack it first`);
  const entries = await Array.fromAsync(zip.eachEntry());
  return new Map(
    entries.filter(({ fileName }) => !fileName.endsWith('/')).map((one) => [join(sep, one.fileName), one]),
  );
}

function filesOf(path: string, zip: ZipFile, members: Map<string, Entry>): Files {
  const folders = new Map<string, Set<string>>();
  for (let member of members.keys()) {
    for (; member !== sep; member = dirname(member))
      folders.set(dirname(member), (folders.get(dirname(member)) ?? new Set<string>()).add(basename(member)));
  }
  const entryOf = (member: string): Entry => {
    const entry = members.get(member);
    if (!entry) throw new UserError(`its ${basename(member)} is missing`);
    if (entry.isEncrypted() || !Object.values(METHOD).includes(entry.compressionMethod))
      throw new UserError(
        'the ZIP archive is encrypted, or compressed by another method than Deflate: unpack it first',
      );
    return entry;
  };
  const disk = diskFiles();
  const stream: Files['stream'] = (member) => zip.openReadStreamPromise(entryOf(member));
  return {
    list: (folder) => [...(folders.get(folder) ?? [])],
    sizeOf: (member) => members.get(member)?.uncompressedSize,
    stream,
    async open(member) {
      const entry = entryOf(member);
      if (entry.compressionMethod === METHOD.deflated || NEEDS_PATH.test(member))
        return disk.open(await unpacked(entry, () => stream(member)));
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      return partOf(await disk.open(path), fileDataStart, entry.uncompressedSize);
    },
    close() {
      disk.close();
      zip.close();
    },
  };
}

export async function zipFiles(path: string): Promise<Files> {
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(path, { autoClose: false });
    return filesOf(path, zip, await membersOf(zip));
  } catch (error) {
    zip?.close();
    if (userMessageOf(error)) throw error;
    throw new UserError(`it is a ZIP archive that is truncated or damaged (${messageOf(error)})`);
  }
}
