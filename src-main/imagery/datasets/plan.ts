import { dirname, resolve } from 'node:path';
import { rollup } from 'd3-array';
import type { ClassFolders, ReadOptions, Rejection, Role } from '../../../src-preload/shared/terms.ts';
import type { DetectedBox, LabelledBox } from '../annotations/annotation.ts';
import { MAX_CHIP_SIDE } from '../chip.ts';
import { findAnnotations, type Annotation } from './annotated.ts';
import { asClassFolders, placeFiles, roleAbove } from './class-folders.ts';
import { IMAGE_FOLDER, isDocument, LABEL_FOLDER, MASK_FOLDER } from './names.ts';
import { followDataFiles, strictestOf } from './splits.ts';
import { walk } from './walk.ts';

export interface ImportItem {
  /** Absolute. */
  path: string;
  label?: string;
  /** The label is meant for this image, which is then no scene that happens to lie in a folder. */
  isLabelMeant?: boolean;
  role?: Role;
  /** Present where the file is a scene, from which a chip is cut for each object. It may be empty. */
  objects?: LabelledBox[];
  /** What another tool has found in the scene. */
  detections?: DetectedBox[];
  /** `objects` are all the targets that the scene has. */
  isComplete?: boolean;
  estimated?: ReadOptions['estimated'];
}

export interface ImportPlan {
  items: ImportItem[];
  rejected: Rejection[];
}

/** An image that is labelled as a whole, by a tag or by one box about all of it, is a chip. */
function asChip({ label, objects, detections, size }: Annotation): Pick<ImportItem, 'label' | 'role'> | undefined {
  if (label !== undefined) return { label };
  if (!size || objects.length !== 1 || detections.length > 0 || objects[0].corners) return undefined;
  const isWhole = objects[0].box.join() === [0, 0, size.width, size.height].join();
  return isWhole && Math.max(size.width, size.height) <= MAX_CHIP_SIDE ? objects[0] : undefined;
}

function itemOf({ path, role }: ImportItem, annotation: Annotation): ImportItem {
  const chip = asChip(annotation);
  if (chip) return { path, role: chip.role ?? role, label: chip.label, isLabelMeant: true };
  const { objects, detections, isComplete } = annotation;
  return { path, role, objects, isComplete, ...(detections.length > 0 && { detections }) };
}

/** Works out what the given files and folders hold, from their names and annotations, without decoding a chip. */
export async function planImport(
  paths: string[],
  classFolders?: ClassFolders,
  knownScenes: string[] = [],
): Promise<ImportPlan> {
  const followed = await followDataFiles(paths);
  const { trees, products, rejected } = await walk(followed.paths);
  const roots = new Set(paths.map((path) => resolve(path)));
  const files = trees.flatMap((tree) => tree.files);
  const found = await findAnnotations({ files, roots, dataFiles: followed.dataFiles, knownScenes });
  const { annotations, consumed } = found;

  const placed = new Map<string, ImportItem>();
  for (const { root, files } of classFolders ? asClassFolders(trees, classFolders) : trees) {
    const rest = files.filter((path) => !consumed.has(path));
    const placements = await placeFiles({ root, files: rest });
    rest.forEach((path, index) => placed.set(path, { path, ...placements[index] }));
  }
  // The user may have given only the annotation file.
  for (const path of annotations.keys()) {
    if (!placed.has(path)) placed.set(path, { path, role: await roleAbove(path) });
  }

  // Beside images/, whatever is left in labels/ or masks/ is annotation that was not understood.
  const labels = [...new Set([...placed.values()].map(({ label = '' }) => label))];
  const isUnread = (label = ''): boolean => LABEL_FOLDER.test(label) || MASK_FOLDER.test(label);
  const hasUnread = labels.some(isUnread) && labels.some((label) => IMAGE_FOLDER.test(label));
  const unread = hasUnread ? [...placed.values()].filter(({ label }) => isUnread(label)) : [];
  for (const { path } of unread) placed.delete(path);
  const reason = 'its files are no annotations that can be read: masks, for one, must be turned into boxes first';
  const unreadFolders = [...new Set(unread.map(({ path }) => dirname(path)))].map((path) => ({ path, reason }));

  // An image among annotated ones is a scene with nothing marked in it, not a chip of a class called "images".
  const isScene = (path: string): boolean => annotations.has(path) && !asChip(annotations.get(path)!);
  const isSet = hasUnread || annotations.size + found.rejected.length > 0;
  const isSceneFolder = rollup(
    placed.values(),
    (items) =>
      2 * items.filter(({ path }) => isScene(path)).length >= items.length ||
      (isSet && IMAGE_FOLDER.test(items[0].label ?? '')),
    ({ path }) => dirname(path),
  );
  const listedRoles = found.splits.rolesOf([...placed.keys()]);
  const items = [...placed.values()].map((placement): ImportItem => {
    const { path } = placement;
    const annotation = annotations.get(path);
    const role = strictestOf([annotation?.role, listedRoles.get(path)]) ?? placement.role;
    if (annotation) return itemOf({ path, role }, annotation);
    const isBare = products.has(path) || (isSceneFolder.get(dirname(path)) && !isDocument(path));
    return isBare ? { path, role, objects: [] } : { ...placement, role };
  });
  return { items, rejected: [...followed.rejected, ...rejected, ...found.rejected, ...unreadFolders] };
}
