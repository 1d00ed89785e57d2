import type { Role } from '../../src-preload/shared/terms.ts';
import { standsFor } from './classes.ts';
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
  /** Differs wherever the pixels, the geometry or the box do. */
  content: string;
}

/** A chip that is not of some class, or with no `notClassId` not a target. */
export interface NegativeExample extends Pick<Example, 'id' | 'hash' | 'group' | 'content'> {
  notClassId: number | null;
}

const CONTENT = `hash || geometry || iif(box = first_box, '', box) || coalesce(corners, '') AS content`;

const ROLE_ORIGIN = `CASE WHEN given_role NOT NULL THEN 'user' WHEN settled_role NOT NULL THEN 'settled' ELSE 'free' END`;

const EXAMPLES = `
  SELECT id, class_id AS classId, role, hash, ${groupOf('targets.hash')} AS "group", scene_key AS sceneKey,
    ${ROLE_ORIGIN} AS roleOrigin, ${CONTENT}
  FROM targets WHERE NOT removed AND role NOT NULL`;

/** The targets as training and test sets. */
export class Labels extends Queries {
  /** In the order of their hashes, which does not depend on how they came into the project. */
  examples(classId?: number): Example[] {
    return classId === undefined
      ? this.sql.all(`${EXAMPLES} ORDER BY +hash, id`)
      : this.sql.all(`${EXAMPLES} AND class_id = ? ORDER BY +hash, id`, classId);
  }

  /** In the order of their hashes. Pixels that some target has under a label teach as that, or test, and are left out. */
  negatives(): NegativeExample[] {
    return this.sql.all(`
      SELECT DISTINCT targets.id, hash, ${groupOf('targets.hash')} AS "group", ${CONTENT}, ${standsFor('other.value')} AS notClassId
      FROM targets INDEXED BY negative_examples
      LEFT JOIN json_each(not_class_ids) AS other ON decision != 'not-target'
      WHERE (decision = 'not-target' OR not_class_ids NOT NULL) AND hash NOT NULL AND NOT removed
        AND NOT EXISTS (SELECT 1 FROM targets AS twin WHERE twin.hash = targets.hash AND +twin.class_id NOT NULL AND NOT twin.removed)
      ORDER BY hash, targets.id`);
  }

  /** As much of a class's examples as its split depends on, which is read after every label. */
  members(classId: number): Pick<Example, 'id' | 'group' | 'sceneKey' | 'role' | 'roleOrigin'>[] {
    return this.sql.all(
      `SELECT id, ${groupOf('targets.hash')} AS "group", scene_key AS sceneKey, role, ${ROLE_ORIGIN} AS roleOrigin
       FROM targets WHERE class_id = ? AND NOT removed AND role NOT NULL ORDER BY 2, +hash, id`,
      classId,
    );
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
