// From the path that the user gave to the files of one product.
import { extname, sep } from 'node:path';
import { UserError } from '../../errors.ts';
import { diskFiles, type Files, statsOf } from './files.ts';
import { productsIn, scenePathOf } from './layout.ts';

export interface Found {
  /** The caller closes them. */
  files: Files;
  /** A header or an image file. */
  main: string;
}

export async function findProduct(path: string): Promise<Found> {
  const isFolder = statsOf(path)?.isDirectory();
  const isZip = !isFolder && extname(path).toLowerCase() === '.zip';
  const files = isZip ? await (await import('./zip.ts')).zipFiles(path) : diskFiles();
  if (!isFolder && !isZip)
    return { files, main: extname(path).toLowerCase() === '.hdr' ? scenePathOf(path, files) : path };
  const mains = productsIn(isZip ? sep : path, files);
  if (mains.length === 1) return { files, main: mains[0] };
  files.close();
  const holds = mains.length > 1 ? `${mains.length} images, and not one product` : 'no product that Trihedral reads';
  throw new UserError(
    isZip ? `it is a ZIP archive that holds ${holds}: unpack it first` : `it is a folder that holds ${holds}`,
  );
}
