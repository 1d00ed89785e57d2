// What the name of a file or folder tells.
import { basename, dirname, parse } from 'node:path';
import type { Role } from '../../../src-preload/shared/terms.ts';

/** What systems and archivers leave about, and whatever is hidden. */
const LITTER =
  /^(\..*|__MACOSX|Thumbs\.db|ehthumbs\.db|desktop\.ini|@eaDir|\$RECYCLE\.BIN|Icon\r|.*:Zone\.Identifier)$/is;

/** What GIS and training tools keep beside an image, and our own projects and models. */
const SIDECAR =
  /\.(aux\.xml|aux|ovr|rrd|msk|prj|wld|tfw|jgw|pgw|bpw|(tiff?|jpe?g|png|bmp)w|hdr|sta|enp|qml|cache|trihedral(-wal|-shm|-journal)?|trimodel)$/i;

/** What is shipped with a set for people to read, and for the tools that made it. */
const PAPERWORK =
  /^((read[-_ ]?me|licen[cs]e|copying|citation|changelog|authors|notice)(([-_. ].*)?\.(txt|html?|pdf|docx?|rtf|cff|bib))?|.*\.(md|rst|py|ipynb|sh)|obj\.data|notes\.json|labelmap\.txt)$/i;

const DOCUMENT = /\.(xml|json|txt|ya?ml|names|labels|csv|geojson)$/i;
export const LABEL_FOLDER = /^(annotation|label(?!l?ed)|annfiles$|anns?$|xmls?$)/i;
export const MASK_FOLDER = /^(masks?|segmentation(class|object)?)$/i;
export const CLASS_LIST = /^((_|predefined_)?classes\.txt|(labels|class_names)\.txt|.*\.(names|labels|ya?ml))$/i;
export const IMAGE_FILE = /\.(jpe?g|png|bmp|tiff?|ni?tf|npy|mat|h5)$/i;
export const IMAGE_FOLDER = /^((jpeg|png)_?)?(images?|imgs?)([-_ ].*)?$/i;

/** A text file, which may hold annotations but is never an image. */
export function isDocument(path: string): boolean {
  return DOCUMENT.test(path);
}

export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

export const isTable = (path: string): boolean => /\.(csv|geojson)$/i.test(path);

export const isPaperwork = (name: string): boolean => PAPERWORK.test(name);

/** As in labels/a.txt or labels/train/a.txt. */
export function isInLabelFolder(path: string): boolean {
  const folder = dirname(path);
  return LABEL_FOLDER.test(basename(roleOf(basename(folder)) ? dirname(folder) : folder));
}

/** A name as it is compared: sets come from systems that ignore case and that spell accents in other ways. */
export const keyOf = (name: string): string => name.normalize('NFC').toLowerCase();

export const stemOf = (path: string): string => keyOf(parse(path).name);

/** The words of a file's name, without its extension. */
export function wordsOf(path: string): string[] {
  return stemOf(path).split(/[^a-z\d]+/);
}

/** Validation chips were held out of their author's training, so they are held out of ours. */
export function roleOf(name: string): Role | undefined {
  if (/^(train|training|trainval)(20\d\d)?$/i.test(name)) return 'train';
  return /^(test|testing|val|valid|validation)(20\d\d)?$/i.test(name) ? 'test' : undefined;
}

/** As in instances_val2017.json. */
export const roleNamedIn = (path: string): Role | undefined => wordsOf(path).map(roleOf).findLast(Boolean);

export function isSidecar(path: string): boolean {
  return SIDECAR.test(path);
}

export function isPassedOver(name: string): boolean {
  return LITTER.test(name) || isSidecar(name);
}

/** Whether a text file is named or placed like a data set's annotations, classes or splits. */
export function isPartOfSet(path: string): boolean {
  const words = [...wordsOf(path), basename(dirname(path))];
  return CLASS_LIST.test(basename(path)) || words.some((word) => LABEL_FOLDER.test(word)) || wordsOf(path).some(roleOf);
}
