import { extname } from 'node:path';
import { ReportFormat } from '../../../../src-preload/shared/terms.ts';
import { utcMinute } from '../../../../src-preload/shared/words.ts';
import { UserError } from '../../../errors.ts';
import { MODEL_MARK } from '../../../recognition/model-file.ts';
import { checkOutput, startsWith } from '../../../save-file.ts';
import { Project } from '../../../store/project.ts';
import { versionInQuestion } from '../../../workflows/models/decide.ts';
import { exportModel } from '../../../workflows/models/hand-over.ts';
import { describeMethods } from '../../../workflows/models/methods.ts';
import { summaryOf } from '../../../workflows/review/review.ts';
import { command, positiveInteger, projectCommand } from '../options.ts';
import { print, table, warn } from '../output.ts';

export const modelsCommand = projectCommand('models', 'list the model versions').action((options) => {
  using project = new Project(options.project);
  const versions = project.versions.all().map(({ version }) => summaryOf(project, version));
  const rows = versions.map((one) => [
    one.version,
    one.state,
    one.method,
    utcMinute(one.createdAt),
    one.decision?.by ?? '',
    one.classes.join(', '),
  ]);
  print(options, versions, () => table(['version', 'state', 'method', 'made', 'decided by', 'classes'], rows));
});

export const historyCommand = projectCommand('history', 'list what was done to the project, oldest first').action(
  (options) => {
    using project = new Project(options.project);
    print(options, project.history.latest().reverse(), (entries) =>
      table(
        ['when', 'who', 'what', 'why'],
        entries.map(({ at, by, text, reason }) => [utcMinute(at), by, text, reason]),
      ),
    );
  },
);

export const exportModelCommand = projectCommand('export-model', 'write a model to one file')
  .requiredOption('-o, --out <file>', 'the file to write')
  .option('--version <number>', 'default: the live model', positiveInteger)
  .option('--overwrite', 'replace that file even if it is no model file')
  .action(async (options) => {
    await checkOutput(options.out, { overwrite: options.overwrite ?? (await startsWith(options.out, MODEL_MARK)) });
    using project = new Project(options.project);
    const version = options.version ?? project.versions.live()?.version;
    if (version === undefined)
      throw new UserError('There is no live model. Approve a candidate, or name one with --version.');
    const { warning } = await exportModel(project, version, options.out);
    if (warning) warn(`Warning: ${warning}`);
    const note = `Wrote version ${version} to ${options.out}. Treat it as being as sensitive as the imagery.`;
    print(options, [{ ...summaryOf(project, version), path: options.out }], () => note);
  });

export const reportCommand = projectCommand('report', "write a version's review as a page, or its confusion matrix")
  .requiredOption('-o, --out <file>', 'ends in .html for the review, or in .csv or .svg for the matrix')
  .option('--version <number>', 'default: the newest candidate, or else the live model', positiveInteger)
  .option('--overwrite', 'replace that file if it exists')
  .action(async (options) => {
    await checkOutput(options.out, { overwrite: options.overwrite ?? false });
    const format = ReportFormat.safeParse(extname(options.out).slice(1).toLowerCase()).data;
    if (!format) throw new UserError(`${options.out} must end in .html, .csv or .svg.`);
    using project = new Project(options.project);
    const version = versionInQuestion(project, options.version);
    const { saveReport } = await import('../../../workflows/reports/save.ts');
    await saveReport(project, version, format, options.out);
    print(options, [{ version, path: options.out }], () => `Wrote ${options.out}, for version ${version}.`);
  });

export const methodsCommand = command('methods', 'list the recognition methods and their settings').action(
  (options) => {
    print(options, describeMethods(), (methods) =>
      methods
        .map(({ name, summary, settings }) => {
          const rows = settings.map((field) => [field.name, String(field.default), field.description]);
          return `${name}: ${summary}\n${table(['setting', 'default', ''], rows).replace(/^/gm, '  ')}`;
        })
        .join('\n\n'),
    );
  },
);
