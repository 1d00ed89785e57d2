import { join } from 'node:path';
import type { Role } from '../../src-preload/shared/terms.ts';
import type { Chip } from '../../src-main/imagery/chip.ts';
import { pixelsHash } from '../../src-main/imagery/fingerprint.ts';
import type { Compute } from '../../src-main/jobs/compute.ts';
import { UNWATCHED } from '../../src-main/jobs/job.ts';
import { Project } from '../../src-main/store/project.ts';
import { approve } from '../../src-main/workflows/models/decide.ts';
import { labelChips, setRoles, storeChip } from '../../src-main/workflows/labels/label.ts';
import { planUpdate } from '../../src-main/workflows/models/update-plan.ts';
import { runUpdate } from '../../src-main/workflows/models/update.ts';
import { scratchFolder } from './data.ts';

export const newProject = () => new Project(join(scratchFolder(), 'test.trihedral'), { create: true });

/** Adds chips as the analyst would from a scene, and returns their ids. */
export function addChips(project: Project, name: string | null, chips: Chip[], role?: Role) {
  return project.transaction(() => {
    const ids = chips.map((chip, index) =>
      storeChip(project, {
        chip,
        hash: pixelsHash(chip),
        source: `${name}/${index}`,
        box: [0, 0, chip.width, chip.height],
      }),
    );
    labelChips(project, ids, name);
    if (role) setRoles(project, ids, role);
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
