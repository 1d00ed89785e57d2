import { Option } from '@commander-js/extra-typings';
import { existsSync } from 'node:fs';
import { Role } from '../../../../src-preload/shared/terms.ts';
import { UserError } from '../../../errors.ts';
import { listFiles } from '../../../imagery/datasets/walk.ts';
import { Engines, HALF_OF_CORES } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { importNotes } from '../../../../src-preload/shared/import-words.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { Adviser } from '../../../workflows/models/advice.ts';
import { Classifier } from '../../../workflows/models/classifier.ts';
import { classifyFiles } from '../../../workflows/models/classify-files.ts';
import {
  className,
  command,
  projectCommand,
  readOptionsOf,
  siteName,
  time,
  withImageryOptions,
  withModelOptions,
} from '../options.ts';
import { answerText, endWhenUnread, print, reportRejections, table, warn } from '../output.ts';
import { chosenModel, terminalJob } from '../session.ts';

/** One thread saves every chip, and more readers than this would only wait for it, each with its own memory. */
const IMPORT_THREADS = 3;

export const importCommand = withImageryOptions(
  projectCommand('import', 'import chips and scenes, making the project if need be'),
)
  .argument('<paths...>', "files or folders; a folder's subfolders are classes, and train and test folders give roles")
  .addOption(
    new Option('--role <role>', 'the role of every chip (default: about a fifth are set aside to test)').choices(
      Role.options,
    ),
  )
  .option('--label <name>', 'the class of every chip', className)
  .option('--class-folders', 'take each given folder itself as a class')
  .option('--unlabelled', 'take no labels from folders or annotations')
  .option('--site <name>', 'take the images as passes over this site', siteName)
  .option('--time <iso>', 'when the scenes were taken, where their files do not say', time)
  .action(async (paths, options) => {
    const { runImport } = await import('../../../workflows/imports/import.ts');
    const { groupChips } = await import('../../../workflows/labels/group-chips.ts');
    const { sealScenes } = await import('../../../workflows/scenes/identity.ts');
    const nothingThere = new UserError(`There are no files to import in ${paths.join(', ')}.`);
    // A mistyped path must not leave a new, empty project behind.
    const found = existsSync(options.project) ? undefined : await listFiles(paths);
    if (found?.files.length === 0) {
      reportRejections(found.rejected);
      throw nothingThere;
    }
    using project = new Project(options.project, { create: true });
    await using engines = new Engines(IMPORT_THREADS);
    const request = {
      paths,
      role: options.role,
      label: options.unlabelled ? null : options.label,
      classFolders: options.classFolders && ('always' as const),
      options: readOptionsOf(options),
      site: options.site,
      time: options.time,
    };
    const job = terminalJob();
    const { importId, step, ...result } = await runImport(engines.workers, project, request, job);
    const { imported, duplicates, skipped, rejected, conflicts } = result;
    reportRejections(rejected);
    for (const { path, reason } of conflicts) warn(`Warning: ${path}: ${reason}`);
    const counts = `${imported} imported, ${counted(duplicates, 'duplicate')}, ${rejected.length} rejected`;
    print(options, [result], () => [counts, ...importNotes(result)].join('\n'));
    if (imported + duplicates + skipped + rejected.length === 0) throw nothingThere;
    await sealScenes(project, project.scenes.withoutChecksum(), job);
    await groupChips(engines.workers, project, job);
  });

export const labelsCommand = projectCommand('labels', 'list the labelled chips').action((options) => {
  using project = new Project(options.project);
  const chips = project.chips.labelled();
  const decisions = project.targets.read(
    chips.map(({ id }) => id),
    ['corners', 'how', 'decidedBy', 'decidedAt'],
  );
  const labels = chips.map(({ id, source, label, role, box }, index) => {
    const { corners, how, decidedBy: by, decidedAt: at } = decisions[index];
    return { id, source, label, role, box, corners, how, by, at };
  });
  const rows = labels.map(({ id, source, label, role, box, how }) => [
    id,
    label ?? '',
    role ?? '',
    how ?? '',
    box.map((edge) => +edge.toFixed(2)).join(' '),
    source,
  ]);
  print(options, labels, () => table(['id', 'label', 'role', 'how', 'box', 'source'], rows));
});

export const classifyCommand = withImageryOptions(withModelOptions(command('classify', 'name the target in each chip')))
  .argument('<paths...>', 'chip files, or folders of them')
  .action(async (paths, options) => {
    endWhenUnread();
    await using engines = new Engines(HALF_OF_CORES, HALF_OF_CORES);
    engines.compute.warmUp();
    const model = await chosenModel(options);
    if (!model) throw new UserError('Name a model, with --project or --model.');
    const adviser = new Adviser(model.measuredOn, 'chips');
    let count = 0;
    for await (const results of classifyFiles(
      engines,
      model,
      { paths, options: readOptionsOf(options), adviser },
      terminalJob(),
    )) {
      count += results.length;
      reportRejections(results.filter((result) => 'reason' in result));
      print(
        options,
        results.filter((result) => 'best' in result),
        (answers) => answers.map((answer) => `${answer.path}\t${answerText(answer)}`).join('\n'),
      );
    }
    if (count === 0) throw new UserError(`There are no files to classify in ${paths.join(', ')}.`);
    for (const advice of await adviser.advice(new Classifier(engines.compute, model), 'command'))
      warn(`Warning: ${advice}`);
  });
