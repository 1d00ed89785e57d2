import { Option } from '@commander-js/extra-typings';
import { LabelFormat } from '../../../../src-preload/shared/terms.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { projectCommand } from '../options.ts';
import { print, reportRejections } from '../output.ts';
import { terminalJob } from '../session.ts';

export const exportLabelsCommand = projectCommand('export-labels', 'write the labels out for other tools')
  .addOption(
    new Option('-f, --format <format>', 'csv and geojson make a file; the others, a folder with the images')
      .choices(LabelFormat.options)
      .makeOptionMandatory(),
  )
  .requiredOption('-o, --out <path>', 'the file, or a new or empty folder')
  .option('--overwrite', 'replace that file if it exists')
  .action(async (options) => {
    const { exportLabels } = await import('../../../workflows/labels/export-labels.ts');
    using project = new Project(options.project);
    await using engines = new Engines();
    const { format, out: path, overwrite } = options;
    const result = await exportLabels(engines.workers, project, { format, path, overwrite }, terminalJob());
    reportRejections(result.rejected);
    print(options, [result], () => `${counted(result.labels, 'label')} written to ${path}`);
  });
