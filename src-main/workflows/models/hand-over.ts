import { basename } from 'node:path';
import type { Decision } from '../../../src-preload/contract/models.ts';
import { UserError } from '../../errors.ts';
import type { Compute } from '../../jobs/compute.ts';
import type { Job } from '../../jobs/job.ts';
import { encodeModelFile, readModelFile } from '../../recognition/model-file.ts';
import type { ModelClass } from '../../recognition/model.ts';
import { saveFile } from '../../save-file.ts';
import { isSameName } from '../../store/classes.ts';
import { systemUser } from '../../store/history.ts';
import type { Project } from '../../store/project.ts';
import type { ProjectModel } from '../../store/versions.ts';
import { proposeCandidate } from './candidate.ts';
import { Classifier, liveModel } from './classifier.ts';
import { describeJoin, joinModels } from './join.ts';
import { learnsAlike } from './training-input.ts';

/** A project that cannot be changed can still give its models. */
export async function exportModel(project: Project, version: number, path: string): Promise<{ warning?: string }> {
  const record = project.versions.get(version);
  const provenance = {
    project: project.name,
    version,
    createdAt: record.createdAt,
    exportedBy: systemUser(),
    approval: project.history.approvalOf(version),
    measuredOn: project.evaluations.measuredOn(version),
  };
  await saveFile(path, encodeModelFile(project.versions.model(record), provenance), { isSource: project.isSource });
  try {
    project.transaction(() =>
      project.history.add('export-model', `Export version ${version} to ${basename(path)}`, { version }),
    );
    return {};
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { warning: `The export is not in the project's history. ${error.message}` };
  }
}

/** A file's classes go by name. One whose name is new here may be a live class that was renamed, which its chips give away. */
function placeClasses(
  project: Project,
  live: ProjectModel | undefined,
  classes: ModelClass[],
): ProjectModel['classes'] {
  const unclaimed = new Set(live?.classes.filter((own) => !classes.some(({ name }) => name === own.name)));
  return classes.map((one) => {
    // A format 1 project could hold names that differ only in case, and so can its model file.
    const hasTwin = classes.some((other) => other !== one && isSameName(other.name, one.name));
    const named = project.classes.find(one.name) ?? (hasTwin ? undefined : project.classes.namedLike(one.name)?.id);
    if (named !== undefined) return { ...one, id: named };
    const chips = new Set(one.learned.chipHashes);
    const renamed = [...unclaimed].find(
      ({ learned: { chipHashes } }) => 2 * chipHashes.filter((hash) => chips.has(hash)).length > chipHashes.length,
    );
    if (renamed) unclaimed.delete(renamed);
    return { ...one, id: renamed?.id ?? project.classes.ensure(one.name) };
  });
}

const TRIAL_CHIP = { width: 64, height: 64, values: new Uint8Array(64 * 64).map((_, i) => i % 251), geometry: {} };

/** Makes a candidate of a model file, together with the live model's other classes where the two learn alike. */
export async function importModel(
  compute: Compute,
  project: Project,
  path: string,
  job: Job,
  { by }: Decision = {},
): Promise<number> {
  const { provenance, ...file } = await readModelFile(path);
  // A model that cannot score must leave no trace, even in a project with no chips to test it on.
  const trial = new Classifier(compute, file);
  await trial.scores([TRIAL_CHIP], job);
  await trial.explain(TRIAL_CHIP, file.classes.length);
  const [live, parent] = [liveModel(project), project.versions.live()?.version ?? null];
  const classes = project.transaction(() => placeClasses(project, live, file.classes));
  const arriving = { ...file, file: undefined, classes };
  const combines = live !== undefined && learnsAlike(live, file);
  const { model: named, seconds } = combines
    ? await joinModels(compute, project, live, arriving, job)
    : { model: arriving, seconds: 0 };
  const model = { ...named, detector: file.detector ?? live?.detector };
  const origin = { parent, learnSeconds: seconds, importedFrom: basename(path) };

  const approved = provenance.approval ? `approved there by ${provenance.approval.by}` : 'not approved there';
  const text = [
    `Import ${origin.importedFrom}: version ${provenance.version} of ${provenance.project}, ${approved}`,
    ...(combines ? describeJoin(live, arriving, model) : []),
    live?.detector && model.detector?.hash !== live.detector.hash && 'Its detector takes the place of the live one',
    live && !combines && 'It cannot be combined with the live model, which has another method, settings or network',
  ]
    .filter(Boolean)
    .join('. ');
  const { measuredOn } = provenance;
  return proposeCandidate(compute, project, { model, origin, action: 'import-model', text, by, measuredOn }, job);
}
