// The figures of stored evaluations, alone or side by side.
import { sort, sum } from 'd3-array';
import type { Evaluation, LeftOut, Review } from '../../../src-preload/contract/models.ts';
import { acceptanceOf, confusionOf, totalsOf } from '../../evaluation/confusion.ts';
import type { ScopedTally, StoredEvaluation } from '../../store/evaluations.ts';
import type { Project } from '../../store/project.ts';

const learnedBy = (project: Project, version: number): Set<number> =>
  new Set(project.versions.classesOf(version).map(({ id }) => id));

const thatCount = (tallies: ScopedTally[]): ScopedTally[] => tallies.filter(({ leftOut }) => leftOut === null);

/** One evaluation, or two on the same chips and with the same rows and columns. `testSet` is the digest of today's. */
export function figuresOf(project: Project, evaluations: StoredEvaluation[], testSet: string): Evaluation[] {
  const names = project.classes.names();
  const scoped = evaluations.map((evaluation) => {
    const comparedWith = evaluations.find((other) => other !== evaluation)?.id ?? null;
    const all = project.evaluations.tallies({ evaluationId: evaluation.id, comparedWith });
    return { ...evaluation, comparedWith, all, learned: learnedBy(project, evaluation.version) };
  });
  const learnedByAny = new Set(scoped.flatMap(({ learned }) => [...learned]));
  const ids = sort(
    new Set([...learnedByAny, ...scoped.flatMap(({ all }) => thatCount(all).map(({ truth }) => truth))]),
  );

  return scoped.map(({ id, version, comparedWith, all, learned, testSet: measuredOn }) => {
    const tallies = thatCount(all);
    const { recall, precision, ...totals } = confusionOf(tallies, ids, learned);
    const folded = new Set(tallies.filter(({ crossValidated }) => crossValidated).map(({ truth }) => truth));
    const leftOutAs = (why: keyof LeftOut): number => sum(all, ({ leftOut, count }) => (leftOut === why ? count : 0));
    return {
      ...totals,
      ...acceptanceOf(tallies, learnedByAny),
      id,
      version,
      comparedWith,
      stale: measuredOn !== testSet,
      classes: ids.map((classId, index) => ({
        id: classId,
        name: names.get(classId) ?? '',
        inModel: learned.has(classId),
        crossValidated: folded.has(classId),
        recall: recall[index],
        precision: precision[index],
      })),
      leftOut: { leaking: leftOutAs('leaking'), unshared: leftOutAs('unshared'), validation: leftOutAs('validation') },
      withLeftOut: tallies.length < all.length ? totalsOf(all, learned) : null,
    };
  });
}

/** What differs between two evaluations of the same chips. */
export function changesBetween(
  project: Project,
  before: Evaluation,
  after: Evaluation,
): Pick<Review, 'commonClasses' | 'broken' | 'mended'> {
  const [had, has] = [before, after].map(({ version }) => learnedBy(project, version));
  const common = new Set([...had].filter((id) => has.has(id)));
  const [totalsBefore, totalsAfter] = [before, after].map(({ id, comparedWith }) =>
    totalsOf(thatCount(project.evaluations.tallies({ evaluationId: id, comparedWith })), common),
  );
  // For a class that a version has not learned, "unknown" is the right answer.
  const changed = project.evaluations
    .changedAnswers({ evaluationId: after.id, comparedWith: before.id })
    .map(({ chipId, truthId, answerId, beforeId }) => ({
      chipId,
      wasNamed: beforeId === truthId,
      wasRight: beforeId === (had.has(truthId) ? truthId : null),
      isRight: answerId === (has.has(truthId) ? truthId : null),
    }));
  return {
    commonClasses: common.size > 0 ? { before: totalsBefore, after: totalsAfter } : null,
    broken: changed.filter(({ wasRight, isRight }) => wasRight && !isRight).map(({ chipId }) => chipId),
    mended: changed.filter(({ wasNamed, isRight }) => isRight && !wasNamed).map(({ chipId }) => chipId),
  };
}
