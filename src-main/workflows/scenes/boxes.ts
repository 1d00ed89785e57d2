// Boxes in a scene are the project's chips. Every change here is one step of undo.
import type { GreyImage } from '../../../src-preload/contract/chips.ts';
import type { BoxLabel, Guess } from '../../../src-preload/contract/scenes.ts';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import type { Chip } from '../../imagery/chip.ts';
import { pixelsHash } from '../../imagery/fingerprint.ts';
import type { RasterSource } from '../../imagery/held-open.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { TaskInput } from '../../jobs/worker-tasks.ts';
import type { Project } from '../../store/project.ts';
import type { Scene } from '../../store/scenes.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import { batchesOf } from '../batches.ts';
import { Classifier, liveModel } from '../models/classifier.ts';
import { asRemoved, changeChips, storeChip, withClass } from '../labels/label.ts';
import { sceneAtHand } from './scenes.ts';
import { pictureOf } from '../labels/view-chips.ts';

/** The chips that a thread cuts, and one transaction saves, at a time. */
const CUT_BATCH = 64;

export const cutting = ({ path, options, stamp }: RasterSource, targets: { box: Box }[]): TaskInput<'cutChips'> => ({
  scene: { path, options, stamp },
  boxes: targets.map(({ box }) => box),
});

export async function guessesFor(compute: Compute, model: ProjectModel, chips: Chip[], job?: Job): Promise<Guess[]> {
  const scores = await new Classifier(compute, model).scores(chips, job);
  return scores.map(({ best, known, confidence }) => ({ bestId: model.classes[best].id, known, confidence }));
}

export async function previewBox(
  workers: WorkerPool,
  compute: Compute,
  project: Project,
  sceneId: number,
  box: Box,
): Promise<{ image: GreyImage; guess: Guess | null }> {
  const chips = await workers.run('cutChips', cutting(await sceneAtHand(project, sceneId), [{ box }]));
  const model = liveModel(project);
  return { image: pictureOf(chips[0]), guess: model ? (await guessesFor(compute, model, chips))[0] : null };
}

/** The chip stays hidden until a step gives it a state. Null where the project has these pixels from another source. */
function store(project: Project, { id, path, fingerprint }: Scene, chip: Chip, box: Box): number | null {
  const hash = pixelsHash(chip);
  const known = project.chips.withHash(hash);
  if (known && !known.removed && known.sceneId !== id) return null;
  return storeChip(project, { chip, hash, box, source: path, sceneId: id, sceneKey: fingerprint });
}

/** A step that changes no chip's state, for other tables to hang their changes on. */
function emptyStep(project: Project, text: string): number {
  project.labels.addStep(text, []);
  project.history.add('label', text);
  return lastStep(project);
}

const lastStep = (project: Project): number => project.labels.nextStep('undo')!.id;

/** Returns each box's chip. If it is cancelled, nothing is labelled. */
export async function labelBoxes(
  workers: WorkerPool,
  project: Project,
  sceneId: number,
  labels: BoxLabel[],
  job: Job,
): Promise<(number | null)[]> {
  const scene = await sceneAtHand(project, sceneId);
  const uncut = labels.filter(({ chipId }) => chipId === undefined);
  const cut = new Map<BoxLabel, number | null>();
  for await (const chips of workers.map(
    'cutChips',
    batchesOf(uncut, CUT_BATCH).map((batch) => cutting(scene, batch)),
    job.signal,
  )) {
    project.transaction(() => {
      for (const chip of chips) cut.set(uncut[cut.size], store(project, scene, chip, uncut[cut.size].box));
    });
    job.report('Cutting chips', cut.size / uncut.length);
  }

  const chipIds = labels.map((label) => label.chipId ?? cut.get(label) ?? null);
  const nameOf = new Map(chipIds.map((id, i) => [id, labels[i].name]));
  const names = [...new Set(nameOf.values())];
  const describe = (chips: string): string => {
    if (names.length > 1) return `Label ${chips}`;
    return names[0] === null ? `Cut ${chips}` : `Label ${chips} as ${names[0]}`;
  };
  project.transaction(() => {
    const classIds = new Map(names.map((name) => [name, name === null ? null : project.classes.forLabel(name)]));
    // Drawing a box about a labelled chip's very pixels does not take its label off.
    changeChips(
      project,
      chipIds.filter((id) => id !== null),
      (state) => withClass(state, classIds.get(nameOf.get(state.id)!) ?? state.classId),
      describe,
    );
  });
  return chipIds;
}

/** The chip that is cut at the new box takes the old one's label and role, and is returned. */
export async function moveBox(workers: WorkerPool, project: Project, chipId: number, box: Box): Promise<number> {
  const scene = await sceneAtHand(project, project.chips.record(chipId).sceneId ?? 0);
  const [chip] = await workers.run('cutChips', cutting(scene, [{ box }]));
  return project.transaction(() => {
    const [old] = project.labels.states([chipId]);
    if (old.removed) throw new UserError('That box has been removed.');
    const newId = store(project, scene, chip, box);
    if (newId === chipId) {
      project.scenes.setBox(emptyStep(project, 'Resize a box'), chipId, box);
      return chipId;
    }
    if (newId === null || !project.chips.record(newId).removed) {
      throw new UserError('The project already has a chip of just those pixels.');
    }
    changeChips(
      project,
      [chipId, newId],
      (state) => (state.id === chipId ? asRemoved(state) : { ...old, id: newId }),
      () => 'Move a box',
    );
    return newId;
  });
}

/** The detections that a removed box stood for are dismissed with it, so that they do not come up again. */
export function dismiss(project: Project, sceneId: number, chipIds: number[], detectionIds: number[]): void {
  project.transaction(() => {
    const removed = new Set(project.labels.states(chipIds).flatMap(({ id, removed }) => (removed ? [] : [id])));
    const uncovered =
      removed.size > 0 ? project.detections.covered(sceneId).filter(([, chipId]) => removed.has(chipId)) : [];
    const dismissed = project.detections.among([...detectionIds, ...uncovered.map(([id]) => id)], false);
    if (removed.size + dismissed.length === 0) return;
    const text = `${detectionIds.length > 0 ? 'Dismiss' : 'Remove'} ${counted(removed.size + project.detections.among(detectionIds, false).length, 'target')}`;
    changeChips(project, [...removed], asRemoved, () => text);
    project.detections.toggle(removed.size > 0 ? lastStep(project) : emptyStep(project, text), dismissed);
  });
}

export function restore(project: Project, detectionIds: number[]): void {
  project.transaction(() => {
    const ids = project.detections.among(detectionIds, true);
    if (ids.length > 0)
      project.detections.toggle(emptyStep(project, `Restore ${counted(ids.length, 'detection')}`), ids);
  });
}
