import type { MeasuredOn } from '../../../src-preload/shared/evaluation/measured-on.ts';
import { UserError } from '../../errors.ts';
import type { Job } from '../../jobs/job.ts';
import { readModelFile } from '../../recognition/model-file.ts';
import type { Learned, Model } from '../../recognition/model.ts';
import { mapRecords, withRecords } from '../../recognition/records.ts';
import { Project } from '../../store/project.ts';
import { liveModel } from '../../workflows/models/classifier.ts';
import type { ModelOptions } from './options.ts';
import { showProgress } from './output.ts';

/** A job that shows its progress on the terminal. Ctrl+C cancels it, however often npm and the terminal pass that on. */
export function terminalJob(): Job {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => controller.abort());
  return { signal: controller.signal, report: showProgress };
}

export class NoLiveModel extends UserError {}

/** The model that `--model` or `--project` names, wholly in memory. Nothing if neither is given. */
export async function chosenModel(options: ModelOptions): Promise<(Model & { measuredOn?: MeasuredOn }) | undefined> {
  if (options.model !== undefined) {
    const { provenance, ...model } = await readModelFile(options.model);
    return { ...model, measuredOn: provenance.measuredOn };
  }
  if (options.project === undefined) return undefined;
  using project = new Project(options.project);
  const model = liveModel(project);
  if (!model) throw new NoLiveModel(`${project.path} has no live model. Run an update, and approve it.`);
  const inMemory = (record: Learned): Learned => {
    const data = record.data();
    return { ...record, data: () => data };
  };
  const measuredOn = project.evaluations.measuredOn(project.versions.live()!.version);
  return {
    ...model,
    ...withRecords(model.classes, mapRecords(model, inMemory)),
    detector: model.detector && inMemory(model.detector),
    measuredOn,
  };
}
