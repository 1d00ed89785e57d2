import { Option } from '@commander-js/extra-typings';
import { LabelFormat } from '../../../../src-preload/shared/terms.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { exportNotes } from '../../../../src-preload/shared/import-words.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { projectCommand } from '../options.ts';
import { print, reportRejections, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

export const exportLabelsCommand = projectCommand('export-labels', 'write the labels out for other tools')
  .addOption(
    new Option('-f, --format <format>', 'csv and geojson make a file; the others, a folder with the images')
      .choices(LabelFormat.options)
      .makeOptionMandatory(),
  )
  .requiredOption('-o, --out <path>', 'the file, or a new or empty folder')
  .option('--overwrite', 'replace that file if it exists')
  .option('--keep-originals', 'give a set copies of the source files, and not 8-bit pictures')
  .action(async (options) => {
    const { exportLabels } = await import('../../../workflows/labels/export-labels.ts');
    using project = new Project(options.project);
    await using engines = new Engines();
    const { format, out: path, overwrite, keepOriginals } = options;
    const request = { format, path, overwrite, keepOriginals };
    const result = await exportLabels(engines.workers, project, request, terminalJob());
    reportRejections(result.rejected);
    for (const note of exportNotes(result)) warn(note);
    print(options, [result], () => `${counted(result.labels, 'label')} written to ${path}`);
  });
