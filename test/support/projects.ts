import { join } from 'node:path';
import type { Role } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../../src-main/imagery/chip.ts';
import { pixelsHash } from '../../src-main/imagery/fingerprint.ts';
import type { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { Project } from '../../src-main/store/project.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { applyCommand, decided } from '../../src-main/workflows/labels/commands.ts';
import { commit } from '../../src-main/workflows/labels/steps.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { runUpdate } from '../../src-main/workflows/models/update.ts';
import { scratchFolder } from './data.ts';

export const newProject = () => new Project(join(scratchFolder(), 'test.trihedral'), { create: true });

export const labelChips = (project: Project, ids: number[], name: string | null) =>
  applyCommand(project, ids, { kind: 'label', name });
export const markChips = (project: Project, ids: number[], decision) =>
  applyCommand(project, ids, { kind: 'mark', decision });
export const setRoles = (project: Project, ids: number[], role: Role | null) =>
  applyCommand(project, ids, { kind: 'role', role });
export const confirmLabels = (project: Project, ids: number[]) => applyCommand(project, ids, { kind: 'confirm' });
export const removeChips = (project: Project, ids: number[]) => applyCommand(project, ids, { kind: 'remove' });

/** Adds chips in one step, as an import of their files would, and returns their ids. */
export function addChips(project: Project, name: string | null, chips: Chip[], role?: Role) {
  return project.transaction(() => {
    const label = name === null ? {} : decided('labelled', project.classes.forLabel(name).id, 'imported');
    const ids = chips.map((chip, index) =>
      project.targets.stage({
        ...{ origin: 'imported', source: `${name ?? 'Unlabelled'}/${index}`, box: [0, 0, chip.width, chip.height] },
        ...{ ...label, givenRole: role, ...project.chips.store(chip, pixelsHash(chip)) },
      }),
    );
    commit(project, { deeds: [['Import', 'chips']], edits: { targets: ids.map((id) => ({ id, removed: 0 })) } });
    return ids;
  });
}

export const update = (compute: Compute, project: Project, request = {}, job = UNWATCHED) =>
  runUpdate(compute, project, planUpdate(project, request), job);

export async function updateAndApprove(compute: Compute, project: Project, request = {}) {
  const version = await update(compute, project, request);
  approve(project, version, {});
  return version;
}
