import { UserError } from '../../errors.ts';
import type { ImageFile } from './file.ts';
import type { StoredImage } from './stored-image.ts';

type Open = (file: ImageFile) => StoredImage | Promise<StoredImage>;

/* eslint-disable no-control-regex -- signatures are binary */

/** Each format by how its files start, as Latin-1 text. Its code and libraries load on first use. */
const FORMATS: [signature: RegExp, load: () => Promise<Open>][] = [
  [/^\xff\xd8\xff/, async () => (await import('./jpeg.ts')).open],
  [/^\x89PNG/, async () => (await import('./png-bmp.ts')).openPng],
  [/^BM.{13}\0\0\0/s, async () => (await import('./png-bmp.ts')).openBmp],
  [/^(II[*+]\0|MM\0[*+])/, async () => (await import('./tiff/tiff.ts')).open],
  [/^\x93NUMPY/, async () => (await import('./npy.ts')).open],
  [/^(NITF|NSIF)\d\d\./, async () => (await import('./nitf/nitf.ts')).open],
  [/^.{124}(\0\x01IM|\x01\0MI)/s, async () => (await import('./mat/v5.ts')).open],
  [/^MATLAB 7\.3 /, async () => (await import('./mat/v73.ts')).open],
  [/^\s*\[PhoenixHeaderVer/, async () => (await import('./phoenix.ts')).open],
  [/^.{28}CSAR/s, async () => (await import('./cosar.ts')).open],
];

/** What else users are likely to hand over, so that the refusal can say what it is. */
const FOREIGN: [signature: RegExp, kind: string][] = [
  [/^%PDF/, 'a PDF document'],
  [/^PK\x03\x04/, 'a ZIP or .npz archive, which must be unpacked first'],
  [/^\x1f\x8b/, 'a gzip archive, which must be unpacked first'],
  [/^GIF8/, 'a GIF picture'],
  [/^RIFF.{4}WEBP/s, 'a WebP picture'],
  [/^(\0\0\0\x0cjP|\xff\x4f\xff\x51)/, 'JPEG 2000'],
  [/^MATLAB /, 'a MAT file that is truncated or damaged'],
  [/^CPHD/, 'CPHD phase history, from which no image has been formed yet'],
  [/^\0\x05\x16\x07/, 'a macOS resource fork'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer to a file that has not been fetched'],
  [/^\0+$/, 'nothing but zeros, as an unfinished download does'],
  [/^(\xff\xfe|\xfe\xff|[^\0-\x08\x0e-\x1f]+$)/, 'text'],
];

const SIGNATURE_BYTES = 128;

/** `import` takes longer than decoding a chip, even for a module that is loaded already. */
const loaded = new Map<RegExp, Open>();

export const startOf = (file: ImageFile): string =>
  file.read(0, Math.min(file.size, SIGNATURE_BYTES)).toString('latin1');

export async function openStoredImage(file: ImageFile, start = startOf(file)): Promise<StoredImage> {
  const format = FORMATS.find(([signature]) => signature.test(start));
  if (!format) {
    const kind = FOREIGN.find(([signature]) => signature.test(start))?.[1];
    throw new UserError(`not an image that Trihedral reads${kind ? `: it looks like ${kind}` : ''}`);
  }
  const [signature, load] = format;
  const open = loaded.get(signature) ?? (await load());
  loaded.set(signature, open);
  return open(file);
}
