import { Option } from '@commander-js/extra-typings';
import { CLASS_COLOURS } from '../../../../src-preload/shared/constants.ts';
import { UserError } from '../../../errors.ts';
import { Project } from '../../../store/project.ts';
import { className, projectCommand } from '../options.ts';
import { print, table } from '../output.ts';

function idOf(project: Project, name: string): number {
  const found = project.classes.inUse().find((one) => one.name === name);
  if (!found) throw new UserError(`${project.path} has no class named ${name}.`);
  return found.id;
}

export const classesCommand = projectCommand('classes', 'list the classes, or rename, recolour, merge or retire one')
  .argument('[name]', 'the class to change', className)
  .option('--rename <name>', 'its new name', className)
  .addOption(new Option('--colour <colour>', 'its colour in the app').choices(CLASS_COLOURS))
  .option('--merge-into <name>', 'the class that takes over its chips', className)
  .addOption(new Option('--retire', 'keep its labels, but leave it out of the next model').conflicts('restore'))
  .option('--restore', 'take it back into use')
  .action(async (name, options) => {
    const { editClass } = await import('../../../workflows/labels/classes.ts');
    const { rename, colour, mergeInto, retire, restore } = options;
    if (name === undefined && (rename ?? colour ?? mergeInto ?? retire ?? restore)) {
      throw new UserError('Name the class to change, as in: classes T72 --rename T-72');
    }
    using project = new Project(options.project);
    if (name !== undefined) {
      editClass(project, {
        id: idOf(project, name),
        name: rename,
        colour: colour && CLASS_COLOURS.indexOf(colour),
        retired: retire ?? (restore && false),
        mergeInto: mergeInto === undefined ? undefined : idOf(project, mergeInto),
      });
    }

    const names = project.classes.names();
    const classes = project.classes.inUse().map(({ id, colour, mergedInto, ...summary }) => ({
      ...summary,
      colour: CLASS_COLOURS[colour % CLASS_COLOURS.length],
      mergedInto: names.get(mergedInto ?? NaN) ?? null,
    }));
    const rows = classes.map(({ name, train, test, inLiveModel, retired, mergedInto }) => [
      ...[name, train, test, inLiveModel ? 'yes' : 'no'],
      mergedInto === null ? (retired ? 'retired' : '') : `merged into ${mergedInto}`,
    ]);
    print(options, classes, () => table(['class', 'train', 'test', 'in live model', ''], rows));
  });

export const [undoCommand, redoCommand] = (['undo', 'redo'] as const).map((direction) =>
  projectCommand(direction, `${direction} the last change to labels or classes`).action(async (options) => {
    const { stepLabels } = await import('../../../workflows/labels/label.ts');
    using project = new Project(options.project);
    const step = stepLabels(project, direction);
    if (!step) throw new UserError(`There is nothing to ${direction}.`);
    print(options, [{ text: step.text }], () => `${direction === 'undo' ? 'Undone' : 'Redone'}: ${step.text}`);
  }),
);
