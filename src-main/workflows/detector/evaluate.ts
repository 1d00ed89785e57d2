// Measuring a detector, and the live one beside it, on whole scenes that neither has learned from.
import { sort, sum } from 'd3-array';
import type { DetectorFigures, Mistake } from '../../../src-preload/contract/detector.ts';
import { onGround } from '../../../src-preload/shared/measure.ts';
import { areaOf, cornersOf } from '../../../src-preload/shared/oriented-box.ts';
import { DetectionSettings, type Geometry } from '../../../src-preload/shared/terms.ts';
import { centreOf, holds } from '../../../src-preload/shared/boxes.ts';
import { LEAST_SCORE } from '../../detection/learned/decode.ts';
import { averagePrecision, indexOfBoxes, matched, precisionCurve, type Match } from '../../detection/precision.ts';
import { covers, pixelsIn } from '../../imagery/areas/mask.ts';
import type { Engines } from '../../jobs/engines.ts';
import { stepOf, type Job } from '../../jobs/job.ts';
import type { Learned } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import type { JudgedTarget } from '../../store/scene-targets.ts';
import { liveModel } from '../models/classifier.ts';
import { spreadOver } from '../review/test-set.ts';
import { detect } from '../scenes/detect.ts';
import { sceneAtHand } from '../scenes/scenes.ts';
import { digestOf, isMostly, knownScenes, withoutTargets, type KnownScene } from './scenes.ts';
import { detectorIn } from './stored.ts';

/** A review searches no more than this, and at least one scene. */
const MAX_PIXELS = 500e6;

const CURVE_POINTS = 100;
const SHOWN_MISTAKES = 24;

/** Under which the evaluations of a detector are kept. A model with none has the CFAR. */
export const keyOf = (detector?: Learned): string => detector?.hash ?? 'cfar';

export interface TestScenes {
  scenes: KnownScene[];
  leftOut: number;
  digest: string;
}

/** The reviewed scenes that none of these detectors has learned from, the user's test scenes first. */
export function testScenesFor(project: Project, detectors: (Learned | undefined)[]): TestScenes {
  const seen = new Set(detectors.flatMap((detector) => detector?.chipHashes ?? []));
  const { taught = [], unseen = [] } = Object.groupBy(knownScenes(project), ({ fingerprint }) =>
    seen.has(fingerprint) ? 'taught' : 'unseen',
  );
  const taughtGroups = new Set(taught.flatMap(({ targets }) => targets.flatMap(({ group }) => group ?? [])));
  const repeats = ({ group }: JudgedTarget): boolean => group !== null && taughtGroups.has(group);
  // A scene whose targets were taught shows the same ground too.
  const { fair = [], repeating = [] } = Object.groupBy(
    unseen.filter(({ reviewed }) => reviewed.length > 0),
    ({ targets }) => (isMostly(targets, repeats) ? 'repeating' : 'fair'),
  );
  let pixels = 0;
  const chosen = sort(fair, ({ role }) => Number(role !== 'test')).filter(
    ({ width, height }, index) => (pixels += width * height) <= MAX_PIXELS || index === 0,
  );
  const scenes = chosen.map((scene) => withoutTargets(scene, repeats));
  const [before, after] = [[...chosen, ...repeating], scenes].map((some) => sum(some, ({ targets }) => targets.length));
  return { scenes, leftOut: before - after, digest: digestOf(scenes) };
}

function reviewedKm2({ reviewed }: KnownScene, geometry: Geometry): number {
  if (!geometry.spacingM) return NaN;
  const metresOf = onGround(geometry, geometry.spacingM);
  return (pixelsIn(reviewed) * areaOf(cornersOf([0, 0, 1, 1]).map(([x, y]) => metresOf(x, y)))) / 1e6;
}

async function measure(
  engines: Engines,
  project: Project,
  detector: Learned | undefined,
  { scenes, leftOut }: TestScenes,
  job: Job,
): Promise<DetectorFigures> {
  const threshold = detector ? detectorIn(detector).minScore : 0;
  const settings = DetectionSettings.parse({ minScore: detector && LEAST_SCORE });
  const [matches, missed, alarms] = [[] as Match[], [] as Mistake[], [] as Mistake[]];
  let [targets, areaKm2] = [0, 0];
  for (const [index, scene] of scenes.entries()) {
    const { path, options, stamp } = await sceneAtHand(project, scene.id);
    const step = stepOf(job, detector ? 'Measuring the detector' : 'Measuring the CFAR', index, scenes.length);
    const found = (await Array.fromAsync(detect(engines, { path, options, stamp, settings, detector }, step))).flat();
    const counts = scene.targets.map(({ box }) => covers(scene.reviewed, centreOf(box)));
    const [scores, undecidedNear] = [new Map<number, number>(), indexOfBoxes(scene.undecided)];
    for (const { box, score, target } of matched(
      found,
      scene.targets.map((one) => one.box),
    )) {
      const middle = centreOf(box);
      const isOnGround =
        covers(scene.reviewed, middle) && !undecidedNear(box).some((one) => holds(scene.undecided[one], middle));
      if (target === null ? !isOnGround : !counts[target]) continue;
      matches.push({ score, target });
      if (target !== null) scores.set(target, score);
      else if (score >= threshold) alarms.push({ sceneId: scene.id, box, score });
    }
    scene.targets.forEach(({ id, box }, target) => {
      const score = scores.get(target);
      if (counts[target] && (score ?? -1) < threshold) missed.push({ sceneId: scene.id, box, targetId: id, score });
    });
    targets += sum(counts, Number);
    areaKm2 +=
      areaKm2 >= 0 ? reviewedKm2(scene, (await engines.workers.run('readInfo', { path, options, stamp })).geometry) : 0;
  }
  const curve = precisionCurve(matches, targets);
  const corners = curve.filter(({ recall }, index) => recall > (index > 0 ? curve[index - 1].recall : 0));
  return {
    ...{ kind: detector ? 'learned' : 'cfar', scenes: scenes.length, targets, leftOut, areaKm2: areaKm2 || null },
    averagePrecision: averagePrecision(curve),
    curve: spreadOver(corners.toReversed(), CURVE_POINTS).toReversed(),
    found: targets - missed.length,
    falseAlarms: alarms.length,
    missed: sort(missed, ({ score = 0 }) => score).slice(0, SHOWN_MISTAKES),
    alarms: sort(alarms, ({ score = 0 }) => -score).slice(0, SHOWN_MISTAKES),
  };
}

/** Measures what has not been on the scenes as they are now. The function that it returns saves the results. */
export async function measureBesideLive(
  engines: Engines,
  project: Project,
  detector: Learned,
  job: Job,
): Promise<() => void> {
  const compared = [detector, liveModel(project)?.detector];
  const testScenes = testScenesFor(project, compared);
  const measured = new Map<string, DetectorFigures>();
  for (const one of testScenes.scenes.length > 0 ? compared : []) {
    if (measured.has(keyOf(one)) || project.detectorEvaluations.get(keyOf(one), testScenes.digest)) continue;
    measured.set(keyOf(one), await measure(engines, project, one, testScenes, job));
  }
  return () => measured.forEach((figures, key) => project.detectorEvaluations.add(key, testScenes.digest, figures));
}

/** Brings the evaluation of a version's detector up to date, if it has one. */
export async function evaluateDetector(engines: Engines, project: Project, version: number, job: Job): Promise<void> {
  const { detector } = project.versions.model(project.versions.get(version));
  if (detector) project.transaction(await measureBesideLive(engines, project, detector, job));
}
