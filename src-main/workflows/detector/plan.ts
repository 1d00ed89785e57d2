import { sum } from 'd3-array';
import type { DetectorPlan } from '../../../src-preload/contract/detector.ts';
import { counted } from '../../../src-preload/shared/words.ts';
import type { Learned } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import { missingScenes } from '../scenes/scenes.ts';
import { knownScenes, splitScenes, type KnownScene } from './scenes.ts';

/** With fewer, a learned detector seldom does better than the CFAR. */
const FEW_TARGETS = 20;

export interface PlannedDetector {
  training: KnownScene[];
  /** The live model's, from which it goes on. */
  earlier?: Learned;
  summary: DetectorPlan;
  warnings: string[];
  obstacle: string | null;
}

function obstacleTo(training: KnownScene[], { targets, continues }: DetectorPlan): string | null {
  if (training.length === 0 || (targets === 0 && !continues))
    return 'The detector learns from boxes in scenes, and there are none to learn from. Import annotated scenes, or label targets in a scene.';
  if (!continues && training.every(({ reviewed }) => reviewed.length === 0))
    return 'The detector needs ground that is known to be empty. Box every target in a scene or a region of it, and mark that as fully reviewed.';
  return null;
}

/** Works out what a detector would learn from. It reads no scene. */
export function planDetector(project: Project, earlier?: Learned): PlannedDetector {
  const { training, heldOut } = splitScenes(knownScenes(project), new Set(earlier?.chipHashes));
  const summary = {
    scenes: training.length,
    targets: sum(training, ({ targets }) => targets.length),
    dismissals: sum(training, ({ dismissed }) => dismissed.length),
    heldOut: heldOut.length,
    continues: earlier !== undefined,
  };
  const [obstacle, missing] = [obstacleTo(training, summary), missingScenes(project).length];
  const warnings = [
    missing > 0 && `${counted(missing, 'scene is', 'scenes are')} missing, and will not teach the detector.`,
    !obstacle &&
      !earlier &&
      summary.targets < FEW_TARGETS &&
      `The detector has only ${counted(summary.targets, 'target')} to learn from. Expect it to miss others.`,
  ].filter((warning) => warning !== false);
  return { training, earlier, summary, warnings, obstacle };
}
