import { extent, groups, sum } from 'd3-array';
import type { ChipDetails, Explanation, GreyImage } from '../../../src-preload/contract/chips.ts';
import type { Chip } from '../../imagery/chip.ts';
import { greyOf } from '../../imagery/display/remaps.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Reconstruction } from '../../recognition/recogniser.ts';
import { recordsOf } from '../../recognition/records.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { Classifier, liveModel } from '../models/classifier.ts';

const THUMBNAIL_SIDE = 96;

/** A thumbnail shows at least this share of a chip's longer side: the rest is margin. */
const THUMBNAIL_SHARE = 0.5;

const EXPLAINED_CLASSES = 3;

export function greyImage(width: number, height: number, grey: Uint8Array | Uint8ClampedArray): GreyImage {
  return { width, height, grey: Buffer.from(grey.buffer, grey.byteOffset, grey.length).toString('base64') };
}

export function pictureOf(chip: Chip): GreyImage {
  return greyImage(chip.width, chip.height, greyOf(chip, chip.geometry.scale));
}

export function thumbnailOf(chip: Chip): GreyImage {
  const step = Math.ceil((Math.max(chip.width, chip.height) * THUMBNAIL_SHARE) / (THUMBNAIL_SIDE + 1));
  const [width, height] = [chip.width, chip.height].map((side) => Math.min(THUMBNAIL_SIDE, Math.ceil(side / step)));
  const corner =
    ((chip.height - 1 - (height - 1) * step) >> 1) * chip.width + ((chip.width - 1 - (width - 1) * step) >> 1);
  const middleOf = (samples: Chip['values']): Float32Array => {
    const middle = new Float32Array(width * height);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) middle[y * width + x] = samples[corner + (y * chip.width + x) * step];
    }
    return middle;
  };
  return pictureOf({
    ...chip,
    width,
    height,
    values: middleOf(chip.values),
    imaginary: chip.imaginary && middleOf(chip.imaginary),
  });
}

/** The live model, or the version that an evaluation measured. */
function modelOf(project: Project, evaluationId?: number): ProjectModel | undefined {
  if (evaluationId === undefined) return liveModel(project);
  return project.versions.model(project.versions.get(project.evaluations.versionOf(evaluationId)));
}

function ruledOutFor(project: Project, id: number): string[] {
  const [{ classId, notClassIds }] = project.targets.read([id], ['classId', 'notClassIds']);
  const ids = classId === null ? (notClassIds ?? []) : [];
  return [...new Set(ids.map((one) => project.classes.heirOf(one).name))];
}

export function detailsOf(project: Project, id: number, evaluationId?: number): ChipDetails {
  const { hash, box, sceneId } = project.chips.record(id);
  const chip = project.chips.read(id);
  const model = modelOf(project, evaluationId);
  return {
    ...project.search.summaries([id], evaluationId)[0],
    ...project.targets.read([id], ['origin', 'decidedBy', 'decidedAt', 'geometry', 'origins'])[0],
    box,
    sceneId,
    image: pictureOf(chip),
    claims: project.search.claims(id),
    ruledOut: ruledOutFor(project, id),
    complex: chip.imaginary !== undefined,
    trainedOn: model ? recordsOf(model).some(({ chipHashes }) => chipHashes.includes(hash)) : false,
  };
}

function picturesOf({
  window,
  reconstruction,
}: Reconstruction): Record<'window' | 'reconstruction' | 'residual', GreyImage> {
  const [low = 0, high = 0] = extent(window.values);
  const draw = (values: Float32Array, black: number): GreyImage =>
    greyImage(
      window.width,
      window.height,
      Uint8ClampedArray.from(values, (value) => (255 * (value - black)) / (high - low)),
    );
  return {
    window: draw(window.values, low),
    reconstruction: draw(reconstruction.values, low),
    residual: draw(
      window.values.map((value, i) => Math.abs(value - reconstruction.values[i])),
      0,
    ),
  };
}

/** Empty where there is no model. Classes that have been merged since are shown as one, and retired ones not at all. */
export async function explainChip(
  compute: Compute,
  project: Project,
  id: number,
  evaluationId?: number,
): Promise<Explanation> {
  const model = modelOf(project, evaluationId);
  if (!model) return [];
  const classes = model.classes.map(({ id }) => project.classes.state(id));
  const count = EXPLAINED_CLASSES + classes.filter(({ retired }) => retired).length;
  const fits = await new Classifier(compute, model).explain(project.chips.read(id), count);
  return groups(fits, ({ classIndex }) => classes[classIndex].mergedInto ?? classes[classIndex].id)
    .map(([classId, same]) => ({ ...project.classes.state(classId), same }))
    .filter(({ retired }) => !retired)
    .slice(0, EXPLAINED_CLASSES)
    .map(({ name, same }) => ({ name, probability: sum(same, (fit) => fit.probability), ...picturesOf(same[0]) }));
}
