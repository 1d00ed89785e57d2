import { Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { DetectorRequest } from '../../../../src-preload/contract/detector.ts';
import type { Decision, Review } from '../../../../src-preload/contract/models.ts';
import { supersededText } from '../../../../src-preload/shared/evaluation/wording.ts';
import { Engines, HALF_OF_CORES } from '../../../jobs/engines.ts';
import type { Job } from '../../../jobs/job.ts';
import { DEFAULT_METHOD, methodNamed, methods } from '../../../recognition/methods.ts';
import { readModelFile } from '../../../recognition/model-file.ts';
import { Project } from '../../../store/project.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { evaluateDetector } from '../../../workflows/detector/evaluate.ts';
import { groupChips } from '../../../workflows/labels/group-chips.ts';
import {
  approve,
  approveUnseen,
  candidateOf,
  reject,
  rollBack,
  versionInQuestion,
} from '../../../workflows/models/decide.ts';
import { evaluateVersion } from '../../../workflows/review/evaluate.ts';
import { importModel } from '../../../workflows/models/hand-over.ts';
import { reviewOf, summaryOf } from '../../../workflows/review/review.ts';
import { proposeThreshold, tradeOffOf } from '../../../workflows/review/threshold.ts';
import type { Plan } from '../../../workflows/models/update-plan.ts';
import { update } from '../../../workflows/models/update.ts';
import { addSetting, parsedBy, positiveInteger, projectCommand } from '../options.ts';
import { print, warn } from '../output.ts';
import { describeReview, describeTradeOff, warnAbout } from '../review-text.ts';
import { terminalJob } from '../session.ts';

function withDecisionOptions<Args extends unknown[], Options extends OptionValues>(
  base: Command<Args, Options>,
): Command<Args, Options & Decision> {
  base
    .option('--reason <text>', 'why, for the history')
    .option('--by <name>', 'who decides (default: the system user)');
  return base;
}

function printState(project: Project, version: number, options: { json?: boolean }): void {
  print(
    options,
    [summaryOf(project, version)],
    ([{ state, classes }]) => `Version ${version} is ${state}: ${classes.join(', ')}`,
  );
}

/** The job of a command that measures a model, once every chip has its group. */
async function measuringJob({ workers }: Engines, project: Project): Promise<Job> {
  const job = terminalJob();
  await groupChips(workers, project, job);
  return job;
}

function warnOfSuperseded({ supersedes }: Review): void {
  if (supersedes.length > 0) warn(`Warning: this approval has rejected ${supersededText(supersedes)}.`);
}

/** Shows a new candidate beside the live model, and approves it if that was asked for. */
function presentCandidate(
  project: Project,
  version: number,
  options: Decision & { json?: boolean; approve?: boolean },
): void {
  const review = reviewOf(project, version);
  warnAbout(review);
  if (options.approve) {
    approveUnseen(project, version, options);
    warnOfSuperseded(review);
  }
  const { evaluation, concerns, detector } = review;
  const summary = summaryOf(project, version);
  print(options, [{ ...summary, evaluation, concerns, detector }], ([{ classes, learnSeconds }]) =>
    [
      describeReview({ ...review, summary }),
      `Version ${version} has ${counted(classes.length, 'class', 'classes')}${learnSeconds > 0 ? `, and took ${learnSeconds.toFixed(2)} s to learn` : ''}.`,
      options.approve ? 'It is now live.' : 'It is a candidate: approve or reject it.',
    ].join('\n'),
  );
}

const minutes = parsedBy(
  z.coerce.number().pipe(DetectorRequest.shape.minutes.unwrap()),
  'a number of minutes above 0, and at most a day',
);

function announce({ warnings, replacement }: Plan): void {
  for (const warning of warnings) warn(`Warning: ${warning}`);
  if (replacement) warn(replacement);
}

export const updateCommand = withDecisionOptions(
  projectCommand('update', 'learn what is new or changed, and make a candidate'),
)
  .addOption(
    new Option('--method <name>', `default: that of the live model, or ${Object.keys(methods)[0]}`).choices(
      Object.keys(methods),
    ),
  )
  .option('--set <name=value>', 'a setting of the method, as `methods` lists them; may be repeated', addSetting)
  .option('--detector', "also learn the detector from the project's scenes")
  .addOption(
    new Option('--minutes <number>', 'train the detector for this long (default: a fixed amount of work)')
      .argParser(minutes)
      .implies({ detector: true }),
  )
  .option('--approve', 'make it live at once')
  .action(async (options) => {
    using project = new Project(options.project);
    const method = methodNamed(options.method ?? project.versions.live()?.method ?? DEFAULT_METHOD);
    const trainsNetwork = options.detector ?? method.sharedSettings !== undefined;
    await using engines = new Engines(undefined, trainsNetwork ? undefined : HALF_OF_CORES);
    engines.compute.warmUp();
    const job = await measuringJob(engines, project);
    const learnDetector = options.detector && { minutes: options.minutes };
    const request = { method: options.method, settings: options.set, learnDetector, by: options.by };
    presentCandidate(project, await update(engines, project, request, job, announce), options);
  });

export const importModelCommand = withDecisionOptions(
  projectCommand('import-model', 'make a candidate of a model file, making the project if need be'),
)
  .argument('<file>', 'a file from export-model')
  .option('--approve', 'make it live at once')
  .action(async (file, options) => {
    // A file that is refused must not leave a new, empty project behind.
    if (!existsSync(options.project)) await readModelFile(file);
    using project = new Project(options.project, { create: true });
    await using engines = new Engines();
    const job = await measuringJob(engines, project);
    const version = await importModel(engines.compute, project, file, job, options);
    await evaluateDetector(engines, project, version, job);
    presentCandidate(project, version, options);
  });

export const evaluateCommand = projectCommand('evaluate', 'measure a version on the test chips as they are now')
  .option('--version <number>', 'default: the newest candidate, or else the live model', positiveInteger)
  .action(async (options) => {
    using project = new Project(options.project);
    await using engines = new Engines();
    const version = versionInQuestion(project, options.version);
    const job = await measuringJob(engines, project);
    await evaluateVersion(engines.compute, project, version, job);
    await evaluateDetector(engines, project, version, job);
    const review = reviewOf(project, version);
    const { summary, evaluation, live, concerns, detector } = review;
    warnAbout(review);
    print(options, [{ ...evaluation, state: summary.state, concerns, live, detector }], () => describeReview(review));
  });

export const thresholdCommand = withDecisionOptions(
  projectCommand('threshold', 'list what each threshold for "unknown" gives, or set one'),
)
  .option('--version <number>', 'default: the newest candidate, or else the live model', positiveInteger)
  .option('--set <threshold>', 'make a candidate with this threshold', parsedBy(z.coerce.number(), 'a number'))
  .option('--approve', 'make that candidate live at once')
  .action(async (options) => {
    using project = new Project(options.project);
    await using engines = new Engines();
    const { version, state } = project.versions.get(versionInQuestion(project, options.version));
    const job = await measuringJob(engines, project);
    if (options.set !== undefined) {
      const made = await proposeThreshold(engines.compute, project, version, options.set, job, options);
      if (state === 'candidate') warn(`Version ${made} replaces ${supersededText([version])}.`);
      return presentCandidate(project, made, options);
    }
    await evaluateVersion(engines.compute, project, version, job);
    const tradeOff = tradeOffOf(project, version);
    print(options, tradeOff.steps, () => describeTradeOff(tradeOff, project.versions.get(version).threshold));
  });

export const approveCommand = withDecisionOptions(projectCommand('approve', 'make a candidate the live model'))
  .option('--version <number>', 'default: the newest candidate', positiveInteger)
  .action((options) => {
    using project = new Project(options.project);
    const { version } = candidateOf(project, options.version);
    const review = reviewOf(project, version);
    warnAbout(review);
    approve(project, version, options);
    warnOfSuperseded(review);
    printState(project, version, options);
  });

export const rejectCommand = withDecisionOptions(projectCommand('reject', 'turn a candidate down'))
  .option('--version <number>', 'default: the newest candidate', positiveInteger)
  .action((options) => {
    using project = new Project(options.project);
    const { version } = candidateOf(project, options.version);
    reject(project, version, options);
    printState(project, version, options);
  });

export const rollbackCommand = withDecisionOptions(projectCommand('rollback', 'make an earlier version live again'))
  .option('--version <number>', 'default: the one that the live model replaced', positiveInteger)
  .action((options) => {
    using project = new Project(options.project);
    printState(project, rollBack(project, options.version, options), options);
  });
