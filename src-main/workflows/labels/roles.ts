import { chooseTestChips } from '../../evaluation/split.ts';
import type { Project } from '../../store/project.ts';

/** Gives each free chip of these classes the role that the class's size, scenes and groups now call for. */
export function assignRoles(project: Project, classIds: Iterable<number>): void {
  for (const classId of new Set(classIds)) {
    const examples = project.labels.members(classId);
    if (!examples.some(({ roleOrigin }) => roleOrigin === 'free')) continue;
    const setAside = chooseTestChips(examples, project.groups.sharedBy(classId));
    for (const role of ['train', 'test'] as const) {
      const moved = examples.filter(
        (one) => one.roleOrigin === 'free' && one.role !== role && setAside.has(one) === (role === 'test'),
      );
      project.labels.choose(
        moved.map(({ id }) => id),
        role,
      );
    }
  }
}
