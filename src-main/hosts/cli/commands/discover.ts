import * as z from 'zod';
import { MAX_BREADTH } from '../../../../src-preload/shared/constants.ts';
import { ClassName } from '../../../../src-preload/shared/terms.ts';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { UserError } from '../../../errors.ts';
import { Engines } from '../../../jobs/engines.ts';
import { Project } from '../../../store/project.ts';
import { counted } from '../../../../src-preload/shared/words.ts';
import { parsedBy, projectCommand } from '../options.ts';
import { print, table, warn } from '../output.ts';
import { terminalJob } from '../session.ts';

const breadth = parsedBy(z.coerce.number().int().min(1).max(MAX_BREADTH), `a whole number from 1 to ${MAX_BREADTH}`);

/** Collects `--label 2=T62`. */
function addNaming(text: string, namings: [group: number, name: string][] = []): [number, string][] {
  const [, group, name] = /^(\d+)=(.*)$/s.exec(text) ?? [];
  const parsed = ClassName.safeParse(name);
  if (!parsed.success) throw new InvalidArgumentError("Expected a group's number and a name, such as 2=T62.");
  return [...namings, [Number(group), parsed.data]];
}

export const discoverCommand = projectCommand('discover', 'group the unlabelled chips, to find new classes')
  .option('--breadth <level>', `from 1, many small groups, to ${MAX_BREADTH}, few large ones`, breadth)
  .option('--label <group=name>', 'label a group of the last listing; may be repeated', addNaming)
  .action(async (options) => {
    await using engines = new Engines();
    engines.compute.warmUp();
    const { discover } = await import('../../../workflows/discovery/discover.ts');
    const { applyCommand } = await import('../../../workflows/labels/commands.ts');
    using project = new Project(options.project);
    const job = terminalJob();
    const found = await discover(engines, project, (work) => work(job), options.breadth);

    const labels = new Map(options.label);
    project.transaction(() => {
      for (const [group, name] of labels) {
        if (!found.groups[group - 1]) throw new UserError(`There is no group ${group}. Nothing was labelled.`);
        applyCommand(project, found.groups[group - 1].ids, { kind: 'label', name });
        labels.set(group, project.classes.forLabel(name).name);
      }
    });

    const names = project.classes.names();
    const groups = found.groups.map(({ kind, classId, ids, unknown, nearestId }, index) => ({
      ...{ group: index + 1, kind, unknown },
      suggested: names.get(classId ?? NaN) ?? null,
      nearest: names.get(nearestId ?? NaN) ?? null,
      label: labels.get(index + 1) ?? null,
      chips: ids.map((id) => project.chips.record(id)).map(({ source, box }) => ({ source, box })),
    }));
    const rows = groups.map(({ group, kind, suggested, label, chips, unknown, nearest }) => [
      group,
      label === null ? (suggested === null ? kind : `more ${suggested}`) : `labelled ${label}`,
      ...[chips.length, unknown, nearest ?? '', chips[0].source],
    ]);
    print(options, groups, () =>
      rows.length > 0
        ? table(['group', 'kind', 'chips', 'unknown', 'nearest', 'most typical'], rows)
        : 'There are no unlabelled chips to group.',
    );
    if (found.doubted.length > 0) warn(`${counted(found.doubted.length, 'label')} at odds with similar chips:`);
    for (const { id, classId } of found.doubted) {
      const { source, label } = project.chips.record(id);
      warn(`  ${source} (${label}; similar chips are ${names.get(classId ?? NaN) ?? 'not targets'})`);
    }
  });
