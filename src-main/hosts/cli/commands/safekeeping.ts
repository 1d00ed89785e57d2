import { dirname, join } from 'node:path';
import type { ProjectCheck } from '../../../../src-preload/contract/app.ts';
import { backupName, checkSummary, lostSceneText } from '../../../../src-preload/shared/check-words.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { backUp, checkFile } from '../../../workflows/system/safekeeping.ts';
import { projectCommand } from '../options.ts';
import { print, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

function present(options: { json?: true }, found: ProjectCheck & { path?: string }, lead = ''): void {
  const ok = found.damage.length === 0;
  for (const scene of found.lostScenes) warn(`Warning: ${lostSceneText(scene)}`);
  print(options, [{ ok, ...found }], () => lead + [checkSummary(found), ...found.damage].join('\n  '));
  if (!ok) process.exitCode = 1;
}

export const checkCommand = projectCommand('check', 'verify the whole project, its pixels and models included').action(
  async (options) => {
    await using engines = new Engines(1);
    present(options, await checkFile(engines.workers, options.project, terminalJob()));
  },
);

export const backupCommand = projectCommand('backup', 'copy the project and check the copy, even while it is in use')
  .option('-o, --out <file>', 'a new file (default: beside the project, with the time in its name)')
  .action(async (options) => {
    using project = new Project(options.project, { readOnly: true });
    await using engines = new Engines(1);
    const path = options.out ?? join(dirname(options.project), backupName(project.name));
    const found = await backUp(engines.workers, project, path, terminalJob());
    present(options, { path, ...found }, `Backed up to ${path}, without the scenes, which stay where they are.\n`);
  });
