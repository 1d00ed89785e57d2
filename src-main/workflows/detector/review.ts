import type { DetectorReview } from '../../../src-preload/contract/detector.ts';
import type { Concern } from '../../../src-preload/contract/models.ts';
import { recallOf } from '../../../src-preload/shared/evaluation/detector-wording.ts';
import { percent } from '../../../src-preload/shared/words.ts';
import type { Learned } from '../../recognition/model.ts';
import type { Project } from '../../store/project.ts';
import { keyOf, testScenesFor } from './evaluate.ts';
import { detectorIn } from './stored.ts';

/** Two trainings on the same scenes differ by about this much. */
const TOLERANCE = { averagePrecision: 0.02, recall: 0.05, retention: 0.1 };

/** A detector beside the `live` one, or else the CFAR, from their last evaluations. */
export function detectorReviewOf(project: Project, record: Learned, live?: Learned): DetectorReview {
  const { taught, minScore, curves, retention = null } = detectorIn(record);
  const [isNew, evaluations] = [record.hash !== live?.hash, project.detectorEvaluations];
  const now = testScenesFor(project, [record, live]);
  const isMeasured = [record, live].every((one) => evaluations.get(keyOf(one), now.digest));
  const testSet = isMeasured ? now.digest : (evaluations.latestTestSet(record.hash) ?? '');
  const figures = evaluations.get(record.hash, testSet) ?? null;
  return {
    ...{ isNew, taught, minScore, curves, retention, figures },
    live: (isNew && figures && evaluations.get(keyOf(live), testSet)) || null,
    stale: now.scenes.length > 0 && !isMeasured,
  };
}

/** What speaks against a detector that would take the live one's place. */
export function detectorConcerns(review: DetectorReview | null): Concern[] {
  if (!review?.isNew) return [];
  const { figures, live, retention } = review;
  const fell = (what: string, before: number, after: number, tolerance: number): string | false =>
    before - after > tolerance && `${what} fell from ${percent(before)} to ${percent(after)}.`;
  const worse = `The detector does worse than ${live?.kind === 'cfar' ? 'the CFAR' : 'the live one'}:`;
  return [
    review.stale && figures && 'The detector was measured on scenes or boxes that have changed since.',
    !figures?.targets &&
      'The detector was not measured: it needs a fully reviewed scene that is held out, with other targets than those that it learned from.',
    figures &&
      live &&
      fell(`${worse} average precision`, live.averagePrecision, figures.averagePrecision, TOLERANCE.averagePrecision),
    figures && live && fell(`${worse} recall`, recallOf(live), recallOf(figures), TOLERANCE.recall),
    retention &&
      fell(
        'The detector forgets: on targets from earlier scenes, average precision',
        retention.before,
        retention.after,
        TOLERANCE.retention,
      ),
  ].flatMap((text) => (text ? { kind: 'detector', name: '', text } : []));
}
