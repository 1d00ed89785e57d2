import type { Box, Role } from '../../src-preload/shared/terms.ts';
import { IN_LIST, Queries } from './database.ts';
import { groupOf } from './groups.ts';

/** A chip that trains or tests, without its pixels. */
export interface Example {
  id: number;
  classId: number;
  role: Role;
  /** A role that the app chose is `free` to change until an update has used it, and `settled` from then on. */
  roleOrigin: 'user' | 'free' | 'settled';
  hash: string;
  /** Shared by the chips of one object or one look. */
  group: string;
  sceneKey: string | null;
  source: string;
  box: Box;
  /** Differs wherever the pixels, the geometry or the box do. */
  content: string;
}

const EXAMPLES = `
  SELECT id, class_id AS classId, role, hash, ${groupOf('targets.hash')} AS "group", scene_key AS sceneKey, source, box,
    CASE WHEN given_role NOT NULL THEN 'user' WHEN settled_role NOT NULL THEN 'settled' ELSE 'free' END AS roleOrigin,
    hash || geometry || iif(box = first_box, '', box) AS content
  FROM targets WHERE NOT removed AND role NOT NULL`;

/** The targets as training and test sets. */
export class Labels extends Queries {
  /** In the order of their hashes, which does not depend on how they came into the project. */
  examples(classId?: number): Example[] {
    const rows: (Omit<Example, 'box'> & { box: string })[] =
      classId === undefined
        ? this.sql.all(`${EXAMPLES} ORDER BY +hash, id`)
        : this.sql.all(`${EXAMPLES} AND class_id = ? ORDER BY +hash, id`, classId);
    return rows.map((row) => ({ ...row, box: JSON.parse(row.box) as Box }));
  }

  /** The app's choice of role. It follows from the labels, and so is no part of a step of undo. */
  choose(ids: number[], role: Role): void {
    this.sql.run(`UPDATE targets SET chosen_role = ? WHERE id ${IN_LIST}`, role, JSON.stringify(ids));
  }

  /** Fixes these chips in the roles that an update used them in, unless the user has chosen since. */
  settle(examples: Example[]): void {
    for (const role of ['train', 'test']) {
      const ids = examples.flatMap((example) =>
        example.role === role && example.roleOrigin === 'free' ? example.id : [],
      );
      const query = `UPDATE targets SET settled_role = ? WHERE id ${IN_LIST} AND settled_role IS NULL`;
      this.sql.run(query, role, JSON.stringify(ids));
    }
  }

  /** Whether the chip with these pixels is set aside, or labelled as another class. */
  speaksAgainst(hash: string, classId: number): boolean {
    const query = `SELECT 1 FROM targets WHERE hash = ? AND NOT removed AND decision != 'open' AND class_id IS NOT ?`;
    return this.sql.get(query, hash, classId) !== undefined;
  }
}
