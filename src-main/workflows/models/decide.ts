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

/** Rejects those of these versions that are still waiting, in the name of whoever made or approved their successor. */
export function supersede(project: Project, versions: number[], successor: number, by?: string): void {
  for (const { version } of project.versions.candidates()) {
    if (versions.includes(version)) reject(project, version, { by, reason: `Superseded by version ${successor}` });
  }
}

/** Makes a candidate live. The other candidates were made for the model that it replaces, and are rejected. */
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
    const others = project.versions.candidates().map((other) => other.version);
    supersede(project, others, version, decision.by);
  });
}

/** Approves a candidate that nobody has looked at, but never over a model that went live while it was being made. */
export function approveUnseen(project: Project, version: number, decision: Decision): void {
  project.transaction(() => {
    const live = project.versions.live()?.version ?? null;
    if (candidateOf(project, version).parent !== live) {
      throw new UserError(
        `Version ${live} went live in the meantime, so version ${version} was not approved. It waits as a candidate: review it, or update again.`,
      );
    }
    approve(project, version, decision);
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
    // A step forward can be rolled back like an approval. A step back keeps its own way further back.
    if (version > live.version) project.versions.setReplaced(version, live.version);
    project.history.add('rollback', `Roll back from version ${live.version} to version ${version}`, {
      ...decision,
      version,
    });
    return version;
  });
}
