// The app's commands for targets. Each but `erase` is one step of undo.
import { Option, type Command as Cli } from '@commander-js/extra-typings';
import { resolve, sep } from 'node:path';
import type { Command, Outcome } from '../../../../src-preload/contract/targets.ts';
import { MAX_NOTE_LENGTH } from '../../../../src-preload/shared/constants.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { UserError } from '../../../errors.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { className, positiveInteger, projectCommand, readOptionsOf, withImageryOptions } from '../options.ts';
import { print } from '../output.ts';
import { terminalJob } from '../session.ts';

type Choice = { project: string; json?: true; id?: number[]; class?: string; unlabelled?: true; all?: true };

export const addIds = (text: string, ids: number[] = []): number[] => [...ids, ...text.split(',').map(positiveInteger)];

function chipsCommand(name: string, description: string): Cli<[string[]], Choice> {
  return projectCommand(name, description)
    .argument('[paths...]', 'choose the chips from these files or folders')
    .optionsGroup('Which chips (each must meet all that are given):')
    .option('--id <ids>', 'those with these ids, from `labels` or `targets`, such as 4,17', addIds)
    .option('--class <name>', 'those of this class', className)
    .option('--unlabelled', 'those with no label')
    .option('--all', 'every chip')
    .optionsGroup('Options:');
}

function chosenIds(project: Project, paths: string[], { id, class: name, unlabelled, all }: Choice): number[] {
  if (paths.length === 0 && !(id ?? name ?? unlabelled ?? all))
    throw new UserError('Say which chips: give their files or folders, --id, --class, --unlabelled or --all.');
  const classId = name === undefined ? undefined : project.classes.takerOf(name)?.id;
  if (name !== undefined && !classId) throw new UserError(`${project.path} has no class named ${name}.`);
  const known = new Set(project.targets.read(id ?? [], ['removed']).flatMap((one) => (one.removed ? [] : one.id)));
  const absent = id?.find((one) => !known.has(one));
  if (absent) throw new UserError(`This project has no chip ${absent}.`);

  // A detection of which nothing is decided is no chip yet, so only its id chooses it.
  const detections = id && !classId ? project.targets.uncut(id) : [];
  const ids = [...project.search.ids({ classId, among: id, view: unlabelled && 'unlabelled' }), ...detections];
  const roots = new Set(paths.map((path) => resolve(path)));
  const isUnderRoot = (source: string): boolean =>
    source.split(sep).some((_, depth, names) => roots.has(names.slice(0, depth + 1).join(sep)));
  const chosen =
    roots.size > 0
      ? project.targets.read(ids, ['source']).flatMap(({ id, source }) => (isUnderRoot(source) ? id : []))
      : ids;
  if (chosen.length === 0) throw new UserError('No chip in this project meets that.');
  return chosen;
}

export function sceneIdAt(project: Project, path: string): number {
  const scene = project.scenes.list().find((one) => one.path === resolve(path));
  if (!scene) throw new UserError(`${project.path} has no scene at ${resolve(path)}.`);
  return scene.id;
}

function listedIn({ sceneTargets, targets }: Project, sceneId: number): number[] {
  const all = targets.read(sceneTargets.idsIn(sceneId), ['decision']);
  return all.flatMap(({ id, decision }) => (decision === 'not-target' ? [] : id));
}

const report = (options: Choice, { text, ids }: Outcome): void =>
  print(options, [{ text, changed: ids.length }], () => text);

async function runOnChips(paths: string[], options: Choice & { scene?: string }, command: Command): Promise<void> {
  const { changeTargets } = await import('../../../workflows/scenes/targets.ts');
  using project = new Project(options.project);
  await using engines = new Engines();
  const [{ scene }, job] = [options, terminalJob()];
  const ids = scene === undefined ? chosenIds(project, paths, options) : listedIn(project, sceneIdAt(project, scene));
  if (command.kind === 'accept' || command.kind === 'teach') {
    const { scoreUnseenChips } = await import('../../../workflows/models/classifier.ts');
    const { scoreScene } = await import('../../../workflows/scenes/detections.ts');
    await scoreUnseenChips(engines.compute, project, job);
    const uncut = project.targets.read(project.targets.uncut(ids), ['sceneId']);
    for (const id of new Set(uncut.map(({ sceneId }) => sceneId!))) await scoreScene(engines, project, id, job);
  }
  report(options, await changeTargets(engines, project, ids, command, job));
}

const sceneOption = (description: string): Option<'--scene <file>'> =>
  new Option('--scene <file>', description).conflicts(['id', 'class', 'unlabelled', 'all']);

function checkNoPaths(paths: string[]): void {
  if (paths.length > 0) throw new UserError('Give either --scene or the paths of chips.');
}

function noteText(text: string): string {
  if (text.length > MAX_NOTE_LENGTH)
    throw new UserError(`A note holds ${MAX_NOTE_LENGTH} characters, and this has ${text.length}.`);
  return text;
}

export const relabelCommand = chipsCommand('relabel', 'change the label, role or note of chips and targets')
  .addOption(sceneOption('choose the targets of this scene, but for the dismissed'))
  .option('--as <name>', 'label them as this class', className)
  .option('--clear', 'take their labels off')
  .option('--unsure', 'set them aside as unsure')
  .option('--not-target', 'set them aside as no targets')
  .option('--not <name>', 'say that they are not of this class, which teaches the model', className)
  .option('--accept', "accept the live model's answers for those with no label")
  .option('--teach', 'send them to training, those with no label as the live model names them')
  .option('--note <text>', 'give them this note, or with "" take it off', noteText)
  .addOption(new Option('--role <role>', 'use them to train or test').choices(['train', 'test', 'auto'] as const))
  .action((paths, options) => {
    const { as: name, clear, unsure, notTarget, not, accept, teach, note, role } = options;
    if (options.scene !== undefined) checkNoPaths(paths);
    const asked: (Command | undefined)[] = [
      name === undefined ? undefined : { kind: 'label', name },
      clear && { kind: 'label', name: null },
      unsure && { kind: 'mark', decision: 'unsure' },
      notTarget && { kind: 'mark', decision: 'not-target' },
      not === undefined ? undefined : { kind: 'rule-out', name: not },
      accept && { kind: 'accept' },
      teach && { kind: 'teach' },
      note === undefined ? undefined : { kind: 'note', text: note },
      role && { kind: 'role', role: role === 'auto' ? null : role },
    ];
    const commands = asked.filter((command) => command !== undefined);
    if (commands.length !== 1)
      throw new UserError(
        'Give one of --as, --clear, --unsure, --not-target, --not, --accept, --teach, --note and --role.',
      );
    return runOnChips(paths, options, commands[0]);
  });

export const removeCommand = chipsCommand('remove', 'take chips or a scene out of the project; their files stay')
  .addOption(sceneOption('remove this scene, and keep its chips'))
  .action(async (paths, options) => {
    if (options.scene === undefined) return runOnChips(paths, options, { kind: 'remove' });
    checkNoPaths(paths);
    const { removeScene } = await import('../../../workflows/scenes/scenes.ts');
    using project = new Project(options.project);
    report(options, removeScene(project, sceneIdAt(project, options.scene)));
  });

export const geometryCommand = withImageryOptions(
  chipsCommand('geometry', 'set the geometry of chips, a class or a scene, where their files do not state it'),
)
  .addOption(sceneOption('set it for this scene and its chips'))
  .option('--reset', "go back to the geometry that chips came with, or that a scene's file gives")
  .action(async (paths, options) => {
    const [{ geometry = {}, band }, { reset = false }] = [readOptionsOf(options), options];
    if (reset === (Object.keys(geometry).length > 0 || band !== undefined))
      throw new UserError('Give what to set, such as --spacing 0.3 or --range-direction left, or else --reset.');
    if (options.scene === undefined) {
      if (band !== undefined) throw new UserError('A chip keeps the band that it was read from. --band needs --scene.');
      return runOnChips(paths, options, { kind: 'geometry', geometry: reset ? null : geometry });
    }
    checkNoPaths(paths);
    const { setSceneOptions } = await import('../../../workflows/scenes/scenes.ts');
    using project = new Project(options.project);
    await using engines = new Engines(1);
    const { id, options: present } = project.scenes.get(sceneIdAt(project, options.scene));
    const wanted = { band: band ?? present.band, geometry: reset ? {} : { ...present.geometry, ...geometry } };
    report(options, await setSceneOptions(engines.workers, project, id, wanted));
  });

export const eraseCommand = projectCommand(
  'erase',
  'erase the imagery of removed chips for good, with all steps of undo',
).action(async (options) => {
  const { eraseRemoved } = await import('../../../workflows/labels/erase.ts');
  using project = new Project(options.project);
  const erased = await eraseRemoved(project, terminalJob());
  print(options, [{ erased }], () =>
    erased > 0 ? `Erased ${counted(erased, 'chip')} for good.` : 'The project holds no removed imagery.',
  );
});

export const [undoCommand, redoCommand] = (['undo', 'redo'] as const).map((direction) =>
  projectCommand(direction, `${direction} the last import, or change to targets, classes or scenes`).action(
    async (options) => {
      const { takeStep } = await import('../../../workflows/labels/steps.ts');
      using project = new Project(options.project);
      const step = takeStep(project, direction);
      if (!step) throw new UserError(`There is nothing to ${direction}.`);
      print(options, [{ text: step.text }], () => `${direction === 'undo' ? 'Undone' : 'Redone'}: ${step.text}`);
    },
  ),
);
