// Commands for targets in scenes, which may first have to be cut from them.
import { groups } from 'd3-array';
import { pMapIterable } from 'p-map';
import type { GreyImage } from '../../../src-preload/contract/chips.ts';
import type { Prediction } from '../../../src-preload/contract/scenes.ts';
import type { Command, Outcome, Shape } from '../../../src-preload/contract/targets.ts';
import type { Box } from '../../../src-preload/shared/terms.ts';
import { UserError } from '../../errors.ts';
import { boxCueOf, type Chip } from '../../imagery/chip.ts';
import { pixelsHash } from '../../imagery/fingerprint.ts';
import type { Engines } from '../../jobs/engines.ts';
import { UNWATCHED, type Job } from '../../jobs/job.ts';
import type { WorkerPool } from '../../jobs/worker-pool.ts';
import type { Project } from '../../store/project.ts';
import type { Patch } from '../../store/table.ts';
import type { Target } from '../../store/targets.ts';
import { batchesOf } from '../batches.ts';
import { applyCommand, changeFor } from '../labels/commands.ts';
import { commit, type Change } from '../labels/steps.ts';
import { pictureOf } from '../labels/view-chips.ts';
import { Classifier, liveModel, predictionOf } from '../models/classifier.ts';
import type { Awaitable } from '../turns.ts';
import { extentInScene } from './geometry.ts';
import { sceneAtHand } from './scenes.ts';

/** The chips that a thread cuts, and one transaction saves, at a time. */
export const CUT_BATCH = 64;

const FOLLOWING_ANSWERS: Command['kind'][] = ['accept', 'teach', 'affirm', 'rule-out'];

type Tools = Pick<Engines, 'workers' | 'compute'>;

async function cut(workers: WorkerPool, project: Project, sceneId: number, boxes: Box[]): Promise<Chip[]> {
  const { path, options, stamp } = await sceneAtHand(project, sceneId);
  return workers.run('cutChips', { scene: { path, options, stamp }, boxes });
}

/** By id, the chips of targets of one scene, or of any that have their chips. */
export async function chipsOfTargets(workers: WorkerPool, project: Project, ids: number[]): Promise<Map<number, Chip>> {
  const targets = project.targets.read(ids, ['hash', 'sceneId', 'box', 'corners']);
  const [stored, uncut] = [targets.filter(({ hash }) => hash !== null), targets.filter(({ hash }) => hash === null)];
  const boxes = uncut.map(({ box }) => box);
  const read = stored.map(({ id }) => project.chips.read(id));
  const cuts = uncut.length > 0 ? await cut(workers, project, uncut[0].sceneId!, boxes) : [];
  const chips = [...read, ...uncut.map(({ box, corners }, index) => ({ ...cuts[index], box: boxCueOf(box, corners) }))];
  return new Map([...stored, ...uncut].map(({ id }, index) => [id, chips[index]]));
}

export async function pictureOfBox(
  workers: WorkerPool,
  project: Project,
  sceneId: number,
  box: Box,
): Promise<GreyImage> {
  return pictureOf((await cut(workers, project, sceneId, [box]))[0]);
}

/** The chip that a box would give, and the live model's answer for it. */
export async function previewBox(
  { workers, compute }: Tools,
  project: Project,
  sceneId: number,
  box: Box,
): Promise<{ image: GreyImage; prediction: Prediction | null }> {
  const chips = await cut(workers, project, sceneId, [box]);
  const [image, model] = [pictureOf(chips[0]), liveModel(project)];
  if (!model) return { image, prediction: null };
  const [{ best, ...score }] = await new Classifier(compute, model).scores(chips);
  const { id: bestId, retired } = project.classes.heirOf(model.classes[best].id);
  const classId = !retired && score.known >= 0 ? bestId : null;
  return { image, prediction: { ...score, bestId, classId, possibly: !retired && score.possibly } };
}

/** Has the live model answer for a batch of targets of one scene, or for one that has its chip. */
export async function scoreTargets(
  { workers, compute }: Tools,
  project: Project,
  ids: number[],
  job: Job,
): Promise<void> {
  job.signal.throwIfAborted();
  const [live, asOf] = [project.versions.live(), project.targets.clock()];
  if (!live) return;
  const model = project.versions.model(live);
  const chips = await chipsOfTargets(workers, project, ids);
  const scores = await new Classifier(compute, model).scores([...chips.values()], job);
  const predictions = [...chips.keys()].map((id, index) => predictionOf(model, id, scores[index]));
  project.transaction(() => project.predictions.save(live.version, predictions, asOf));
}

/** Stores the chips of those targets that have none, and returns the patches that would give them those. */
async function cutMissing(workers: WorkerPool, project: Project, ids: number[], job: Job): Promise<Patch<Target>[]> {
  const uncut = project.targets.read(project.targets.uncut(ids), ['sceneId', 'box']);
  const batches = groups(uncut, ({ sceneId }) => sceneId).flatMap(([, inScene]) => batchesOf(inScene, CUT_BATCH));
  const cutBatch = async (batch: typeof uncut): Promise<Patch<Target>[]> => {
    job.signal.throwIfAborted();
    const boxes = batch.map(({ box }) => box);
    const chips = await cut(workers, project, batch[0].sceneId!, boxes);
    return project.transaction(() =>
      batch.map(({ id }, index) => ({ id, ...project.chips.store(chips[index], pixelsHash(chips[index])) })),
    );
  };
  const patches: Patch<Target>[] = [];
  for await (const batch of pMapIterable(batches, cutBatch, { concurrency: workers.size + 1 }))
    job.report('Cutting chips', patches.push(...batch) / uncut.length);
  return patches;
}

/** Of things that are no target, only those that the model takes for one have anything to teach it. */
function needingChips({ search }: Project, ids: number[], command: Command): number[] {
  const claimed = (): number[] => [...search.namedClasses(ids).keys(), ...search.possibleClasses(ids).keys()];
  switch (command.kind) {
    case 'label':
      return command.name === null ? [] : ids;
    case 'suggestion':
      return ids;
    case 'mark':
      return command.decision === 'unsure' ? ids : claimed();
    case 'accept':
    case 'teach':
      return [...search.namedClasses(ids).keys()];
    case 'affirm':
      return [...search.possibleClasses(ids).keys()];
    case 'rule-out':
      return command.name === undefined ? claimed() : ids;
    default:
      return [];
  }
}

/** Gives any targets a command. If it is cancelled, none is changed. */
export async function changeTargets(
  tools: Tools,
  project: Project,
  ids: number[],
  command: Command,
  job: Job,
  apply: Awaitable<typeof applyCommand> = applyCommand,
): Promise<Outcome> {
  // The analyst sees the answer for a single target before it has been saved.
  if (
    FOLLOWING_ANSWERS.includes(command.kind) &&
    ids.length === 1 &&
    project.search.summaries(ids).at(0)?.answer === null
  )
    await scoreTargets(tools, project, ids, job);
  const cuts = await cutMissing(tools.workers, project, needingChips(project, ids, command), job);
  job.signal.throwIfAborted();
  return apply(project, ids, command, cuts);
}

/** A box that a person gives takes the place of the undecided detections of the same object. */
export function displaced(project: Project, sceneId: number, { box, corners }: Shape): Patch<Target>[] {
  return project.sceneTargets.undecided(sceneId, box, corners).map((id) => ({ id, removed: 1 }));
}

export async function drawTarget(
  tools: Tools,
  project: Project,
  { sceneId, box, corners = null, command }: Shape & { sceneId: number; command?: Command },
): Promise<Outcome> {
  const [chip] = await cut(tools.workers, project, sceneId, [box]);
  const extent = corners && (await extentInScene(tools.workers, project, { id: sceneId, corners }));
  const { path: source, fingerprint: sceneKey } = project.scenes.get(sceneId);
  const id = project.transaction(() =>
    project.targets.stage({
      origin: 'drawn',
      source,
      sceneId,
      sceneKey,
      ...{ box, corners, extent },
      ...project.chips.store(chip, pixelsHash(chip)),
    }),
  );
  if (command && FOLLOWING_ANSWERS.includes(command.kind)) await scoreTargets(tools, project, [id], UNWATCHED);
  return project.transaction(() => {
    const brought = [{ id, removed: 0 as const }];
    const change: Change = command
      ? changeFor(project, [id], command, brought)
      : { deeds: [['Draw', 'a box']], edits: { targets: brought } };
    if (change.edits.targets?.length) change.edits.targets.push(...displaced(project, sceneId, { box, corners }));
    return commit(project, change);
  });
}

export async function moveTarget(
  workers: WorkerPool,
  project: Project,
  id: number,
  { box, corners = null }: Shape,
): Promise<Outcome> {
  const sceneId = project.targets.read([id], ['sceneId']).at(0)?.sceneId;
  const [chip] = await cut(workers, project, sceneId ?? 0, [box]);
  const extent = corners && (await extentInScene(workers, project, { id: sceneId!, corners }));
  return project.transaction(() => {
    const old = project.targets.read([id], ['removed', 'hash']).at(0);
    if (!old || old.removed) throw new UserError('That target has been removed.');
    const { hash, ...geometry } = project.chips.store(chip, pixelsHash(chip));
    const place = { box, corners, extent: extent ?? null };
    // A chip may have been given a geometry of its own.
    const patch = { id, hash, ...place, ...(old.hash === null && geometry) };
    return commit(project, { deeds: [['Move', 'a box']], edits: { targets: [patch] } });
  });
}
