// The demo's loop, played without an analyst. The simulator's record of each scene stands in for their eye.
import { least } from 'd3-array';
import type { SceneTarget } from '../../../src-preload/contract/scenes.ts';
import type { ComparisonSummary } from '../../../src-preload/contract/sites.ts';
import { DetectionSettings } from '../../../src-preload/shared/terms.ts';
import { matched } from '../../detection/precision.ts';
import type { Engines } from '../../jobs/engines.ts';
import type { Job } from '../../jobs/job.ts';
import { NEW_TYPE, placementsOf, SCENES, type Layout } from '../../scattering/simulator/demo-layout.ts';
import { farmland } from '../../scattering/simulator/farmland.ts';
import type { Project } from '../../store/project.ts';
import { groupChips } from '../labels/group-chips.ts';
import { approve } from '../models/decide.ts';
import { searchScene } from '../scenes/detections.ts';
import { changeTargets } from '../scenes/targets.ts';
import { planUpdate } from '../models/update-plan.ts';
import { runUpdate, update } from '../models/update.ts';
import { nameAndUpdateSite } from '../sites/update.ts';
import { exportTargets } from '../target-list/export.ts';
import { freePathFor } from './demo.ts';
import { addFarmland, FARMS } from './farmland.ts';

/** What a scene holds, and what the live model made of it. */
interface Survey {
  vehicles: number;
  ofNewType: number;
  detected: number;
  unknown: number;
  /** The vehicles of the new type that were given its name. */
  recognised: number;
}

export interface DemoRun {
  newType: string;
  /** The first scene before the update, and the later one after it. */
  first: Survey;
  later: Survey;
  labelled: number;
  version: number;
  /** From the first scene to the later one. */
  changes: ComparisonSummary['tally'];
  /** Where the site's briefing was saved. */
  briefing: string;
}

const isUnknown = ({ prediction }: SceneTarget): boolean => prediction?.classId === null;

/** Searches a scene, and gives the detections that are truly of the new type beside the counts. */
async function survey(
  engines: Engines,
  project: Project,
  sceneId: number,
  layout: Layout,
  job: Job,
): Promise<[Survey, SceneTarget[]]> {
  await searchScene(engines, project, sceneId, DetectionSettings.parse({}), job);
  const [detections, placements] = [project.sceneTargets.changes(sceneId).changed, placementsOf(layout)];
  const ofNewType = detections.filter(
    ({ box: [x0, y0, x1, y1] }) =>
      least(placements, ({ x, y }) => Math.hypot(x - (x0 + x1) / 2, y - (y0 + y1) / 2))?.vehicle === NEW_TYPE,
  );
  const newId = project.classes.find(NEW_TYPE.name) ?? NaN;
  const counts = {
    vehicles: placements.length,
    ofNewType: layout.newCount,
    detected: detections.length,
    unknown: detections.filter(isUnknown).length,
    recognised: ofNewType.filter(({ prediction }) => prediction?.classId === newId).length,
  };
  return [counts, ofNewType];
}

/** Does what the guide asks of an analyst, in a project that `createDemo` has just made. */
export async function playDemo(engines: Engines, project: Project, job: Job): Promise<DemoRun> {
  const { sceneId, laterSceneId } = project.demo.progress()!;
  const [first, ofNewType] = await survey(engines, project, sceneId!, SCENES[0], job);
  const ids = ofNewType.filter(isUnknown).map(({ id }) => id);
  await changeTargets(engines, project, ids, { kind: 'label', name: NEW_TYPE.name }, job);
  await groupChips(engines.workers, project, job);
  const version = await runUpdate(engines.compute, project, planUpdate(project, {}), job);
  approve(project, version, { reason: 'Played by the demo command' });
  const [later] = await survey(engines, project, laterSceneId!, SCENES[1], job);
  const { passes } = await nameAndUpdateSite(engines, project, project.scenes.get(sceneId!).siteId!, job);
  const briefing = freePathFor(project.path, 'Briefing', 'html');
  await exportTargets(engines, project, { sceneIds: [laterSceneId!], path: briefing }, job);
  const changes = passes[1].sincePrevious!.tally;
  return { newType: NEW_TYPE.name, first, later, labelled: ids.length, version, changes, briefing };
}

/** How many of a scene's vehicles a search has found, and how many other things. */
type Tally = Record<'found' | 'falseAlarms', number>;

export interface DetectorRun {
  vehicles: number;
  cfar: Tally;
  learned: Tally;
  version: number;
}

/** The guide's second part, in which the detector is taught. */
export async function playFarmland(engines: Engines, project: Project, job: Job): Promise<DetectorRun> {
  const sceneId = await addFarmland(engines, project, job);
  const vehicles = farmland(FARMS.at(-1)!.seed).targets.map(({ box }) => box);
  const search = async (): Promise<Tally> => {
    await searchScene(engines, project, sceneId, DetectionSettings.parse({}), job);
    const detections = project.sceneTargets.changes(sceneId).changed.map(({ box, score }) => ({ box, score: score! }));
    const found = matched(detections, vehicles).filter(({ target }) => target !== null).length;
    return { found, falseAlarms: detections.length - found };
  };
  const cfar = await search();
  await groupChips(engines.workers, project, job);
  const version = await update(engines, project, { learnDetector: {} }, job);
  approve(project, version, { reason: 'Played by the demo command' });
  return { vehicles: vehicles.length, cfar, learned: await search(), version };
}
