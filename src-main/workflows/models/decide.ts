import type { Decision } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import type { Project } from '../../store/project.ts';
import type { Version } from '../../store/versions.ts';
import { reviewOf } from '../review/review.ts';

/** The candidate with this version, or else the newest. */
export function candidateOf(project: Project, version?: number): Version {
  const found = version === undefined ? project.versions.candidates().at(-1) : project.versions.get(version);
  if (!found) throw new UserError('There is no candidate. Run an update first.');
  if (found.state !== 'candidate') throw new UserError(`Version ${found.version} is ${found.state}, not a candidate.`);
  return found;
}

/** This version, or else the newest candidate, or else the live model. */
export function versionInQuestion(project: Project, wanted?: number): number {
  const version = wanted ?? (project.versions.candidates().at(-1) ?? project.versions.live())?.version;
  if (version === undefined) throw new UserError('There is no model yet. Run an update first.');
  return version;
}

export function supersede(project: Project, candidates: Version[], successor: number): void {
  for (const { version } of candidates) reject(project, version, { reason: `Superseded by version ${successor}` });
}

export function approve(project: Project, version: number, decision: Decision): void {
  project.transaction(() => {
    candidateOf(project, version);
    const live = project.versions.live();
    if (live) {
      project.versions.setState(live.version, 'retired');
      project.versions.setReplaced(version, live.version);
    }
    project.versions.setState(version, 'live');
    project.history.add('approve', `Approve version ${version}`, { ...decision, version });
    supersede(project, project.versions.candidates(), version);
  });
}

/** Approves only what the analyst has seen as it now stands, and with a reason if anything speaks against it. */
export function approveReviewed(project: Project, version: number, seen: string, decision: Decision): void {
  project.transaction(() => {
    const { stamp, evaluation, live, outdated, concerns } = reviewOf(project, candidateOf(project, version).version);
    if (stamp !== seen || evaluation.stale || live?.stale)
      throw new UserError(`The project has changed since you saw version ${version}. Close this and review it again.`);
    if ((outdated || concerns.length > 0) && !decision.reason?.trim())
      throw new UserError(`Something speaks against version ${version}, so approving it needs a reason.`);
    approve(project, version, decision);
  });
}

export function reject(project: Project, version: number, decision: Decision): void {
  project.transaction(() => {
    candidateOf(project, version);
    project.versions.setState(version, 'rejected');
    project.history.add('reject', `Reject version ${version}`, { ...decision, version });
  });
}

/** Makes a retired version live, by default the one that the live model replaced, and returns it. */
export function rollBack(project: Project, wanted: number | undefined, decision: Decision): number {
  return project.transaction(() => {
    const live = project.versions.live();
    if (!live) throw new UserError('There is no live model to roll back.');
    const version = wanted ?? live.replaced;
    if (version === null)
      throw new UserError(`Version ${live.version} is the first live model: there is none to go back to.`);
    const { state } = project.versions.get(version);
    if (state !== 'retired')
      throw new UserError(`Version ${version} is ${state}. Only a retired version can be made live again.`);
    project.versions.setState(live.version, 'retired');
    project.versions.setState(version, 'live');
    project.history.add('rollback', `Roll back from version ${live.version} to version ${version}`, {
      ...decision,
      version,
    });
    return version;
  });
}
