import { Command } from '@commander-js/extra-typings';
import manifest from '../../../package.json' with { type: 'json' };
import { isCancellation } from '../../errors.ts';
import { explain } from '../../log.ts';
import { clearProgress, warn, watchOutput } from './output.ts';

/** The file in `commands/` of each command, in the order of the help. */
const FILES: Record<string, string> = {
  inspect: 'inspect',
  import: 'chips',
  labels: 'chips',
  relabel: 'targets',
  geometry: 'targets',
  remove: 'targets',
  erase: 'targets',
  discover: 'discover',
  classes: 'classes',
  undo: 'targets',
  redo: 'targets',
  'export-labels': 'export-labels',
  update: 'update',
  evaluate: 'update',
  threshold: 'update',
  report: 'models',
  approve: 'update',
  reject: 'update',
  rollback: 'update',
  models: 'models',
  history: 'models',
  'export-model': 'models',
  'import-model': 'update',
  methods: 'models',
  classify: 'chips',
  areas: 'areas',
  detect: 'detect',
  targets: 'target-list',
  'export-targets': 'target-list',
  scatterers: 'scatterers',
  sites: 'sites',
  assign: 'sites',
  changes: 'sites',
  check: 'safekeeping',
  backup: 'safekeeping',
  demo: 'demo',
  experiment: 'experiment',
  serve: 'serve',
  doctor: 'doctor',
};

async function commandNamed(name: string): Promise<Command> {
  const exported = Object.values((await import(`./commands/${FILES[name]}.ts`)) as object);
  return exported.find((value) => value instanceof Command && value.name() === name) as Command;
}

const program = new Command('trihedral')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();
// Loading every command would take longer than many of them do.
const names = Object.hasOwn(FILES, process.argv[2]) ? [process.argv[2]] : Object.keys(FILES);
for (const command of await Promise.all(names.map(commandNamed))) program.addCommand(command);

watchOutput();
process.on('uncaughtException', (error) => {
  warn(explain(error));
  process.exit(1);
});

try {
  await program.parseAsync();
} catch (error) {
  warn(isCancellation(error) ? 'Cancelled.' : explain(error));
  process.exitCode = isCancellation(error) ? 130 : 1;
} finally {
  clearProgress();
}
