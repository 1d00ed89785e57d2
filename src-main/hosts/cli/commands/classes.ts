import { Option } from '@commander-js/extra-typings';
import { CLASS_COLOURS, CLASS_KEYS } from '../../../../src-preload/shared/constants.ts';
import { UserError } from '../../../errors.ts';
import { Project } from '../../../store/project.ts';
import { className, projectCommand } from '../options.ts';
import { print, table } from '../output.ts';

function idOf(project: Project, name: string): number {
  const found = project.classes.namedLike(name);
  if (!found) throw new UserError(`${project.path} has no class named ${name}.`);
  return found.id;
}

export const classesCommand = projectCommand('classes', 'list the classes, or rename, recolour, merge or retire one')
  .argument('[name]', 'the class to change', className)
  .option('--rename <name>', 'its new name', className)
  .addOption(new Option('--colour <colour>', 'its colour in the app').choices(CLASS_COLOURS))
  .addOption(new Option('--key <digit>', 'the number key that gives it in the app').choices([...CLASS_KEYS]))
  .option('--merge-into <name>', 'the class that takes over its chips', className)
  .addOption(new Option('--retire', 'keep its labels, but leave it out of the next model').conflicts('restore'))
  .option('--restore', 'take it back into use')
  .action(async (name, options) => {
    const { editClass } = await import('../../../workflows/labels/classes.ts');
    const { rename, colour, key, mergeInto, retire, restore } = options;
    if (name === undefined && (rename ?? colour ?? key ?? mergeInto ?? retire ?? restore)) {
      throw new UserError('Name the class to change, as in: classes T72 --rename T-72');
    }
    using project = new Project(options.project);
    if (name !== undefined) {
      editClass(project, {
        id: idOf(project, name),
        name: rename,
        colour: colour && CLASS_COLOURS.indexOf(colour),
        key: key === undefined ? undefined : CLASS_KEYS.indexOf(key),
        retired: retire ?? (restore && false),
        mergeInto: mergeInto === undefined ? undefined : idOf(project, mergeInto),
      });
    }

    const names = project.classes.names();
    const classes = project.classes.inUse().map(({ id, colour, key, mergedInto, ...summary }) => ({
      ...summary,
      colour: CLASS_COLOURS[colour % CLASS_COLOURS.length],
      key: key === null ? null : CLASS_KEYS[key],
      mergedInto: names.get(mergedInto ?? NaN) ?? null,
    }));
    const rows = classes.map(({ name, train, test, inLiveModel, provisional, retired, mergedInto }) => [
      ...[name, train, test, provisional ? 'provisional' : inLiveModel ? 'yes' : 'no'],
      mergedInto === null ? (retired ? 'retired' : '') : `merged into ${mergedInto}`,
    ]);
    print(options, classes, () => table(['class', 'train', 'test', 'in live model', ''], rows));
  });
