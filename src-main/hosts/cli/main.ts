import { Command } from '@commander-js/extra-typings';
import manifest from '../../../package.json' with { type: 'json' };
import { isCancellation } from '../../errors.ts';
import { explain } from '../../log.ts';
import { areasCommand } from './commands/areas.ts';
import { classifyCommand, importCommand, labelsCommand } from './commands/chips.ts';
import { classesCommand } from './commands/classes.ts';
import { demoCommand } from './commands/demo.ts';
import { detectCommand } from './commands/detect.ts';
import { discoverCommand } from './commands/discover.ts';
import { experimentCommand } from './commands/experiment.ts';
import { exportLabelsCommand } from './commands/export-labels.ts';
import { doctorCommand } from './commands/doctor.ts';
import { inspectCommand } from './commands/inspect.ts';
import { exportModelCommand, historyCommand, methodsCommand, modelsCommand, reportCommand } from './commands/models.ts';
import { backupCommand, checkCommand } from './commands/safekeeping.ts';
import { scatterersCommand } from './commands/scatterers.ts';
import { serveCommand } from './commands/serve.ts';
import { assignCommand, changesCommand, sitesCommand } from './commands/sites.ts';
import { exportTargetsCommand, targetsCommand } from './commands/target-list.ts';
import {
  eraseCommand,
  geometryCommand,
  redoCommand,
  relabelCommand,
  removeCommand,
  undoCommand,
} from './commands/targets.ts';
import {
  approveCommand,
  evaluateCommand,
  importModelCommand,
  rejectCommand,
  rollbackCommand,
  thresholdCommand,
  updateCommand,
} from './commands/update.ts';
import { clearProgress, warn, watchOutput } from './output.ts';

const commands = [
  inspectCommand,
  importCommand,
  labelsCommand,
  relabelCommand,
  geometryCommand,
  removeCommand,
  eraseCommand,
  discoverCommand,
  classesCommand,
  undoCommand,
  redoCommand,
  exportLabelsCommand,
  updateCommand,
  evaluateCommand,
  thresholdCommand,
  reportCommand,
  approveCommand,
  rejectCommand,
  rollbackCommand,
  modelsCommand,
  historyCommand,
  exportModelCommand,
  importModelCommand,
  methodsCommand,
  classifyCommand,
  areasCommand,
  detectCommand,
  targetsCommand,
  exportTargetsCommand,
  scatterersCommand,
  sitesCommand,
  assignCommand,
  changesCommand,
  checkCommand,
  backupCommand,
  demoCommand,
  experimentCommand,
  serveCommand,
  doctorCommand,
];

const program = new Command('trihedral')
  .description(manifest.description)
  .version(manifest.version)
  .enablePositionalOptions();
for (const command of commands) program.addCommand(command);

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
