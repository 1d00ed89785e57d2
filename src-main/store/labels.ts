import type { Role } from '../../src-preload/terms.ts';
import { IN_LIST, Queries } from './database.ts';

export interface LabelState {
  id: number;
  classId: number | null;
  role: Role | null;
  /** A role that the app chose is `free` to change until an update has used it, and `settled` from then on. */
  roleOrigin: 'user' | 'free' | 'settled';
  /** A removed chip has no class and is listed nowhere, but is kept so that undo can bring it back. */
  removed: 0 | 1;
}

/** A labelled chip, without its pixels. */
export interface Example extends LabelState {
  classId: number;
  role: Role;
  hash: string;
  sceneKey: string | null;
  /** Differs wherever the pixels or the geometry do. */
  content: string;
}

export interface LabelStep {
  id: number;
  text: string;
}

const STATE = 'class_id AS classId, role, role_origin AS roleOrigin, removed';
const EXAMPLES = `SELECT id, ${STATE}, hash, scene_key AS sceneKey, hash || geometry AS content FROM chips`;

/** Each chip's class and role, and the steps by which they can be undone. */
export class Labels extends Queries {
  states(ids: number[]): LabelState[] {
    return this.sql.all(`SELECT id, ${STATE} FROM chips WHERE id ${IN_LIST}`, JSON.stringify(ids));
  }

  set({ id, classId, role, roleOrigin, removed }: LabelState): void {
    this.sql.run(
      'UPDATE chips SET class_id = ?, role = ?, role_origin = ?, removed = ? WHERE id = ?',
      classId,
      role,
      roleOrigin,
      removed,
      id,
    );
  }

  /** In the order of their hashes, which does not depend on how they came into the project. */
  examples(classId?: number): Example[] {
    return classId === undefined
      ? this.sql.all(`${EXAMPLES} WHERE class_id IS NOT NULL ORDER BY hash`)
      : this.sql.all(`${EXAMPLES} WHERE class_id = ? ORDER BY hash`, classId);
  }

  /** Fixes these chips in the roles that an update used them in, unless the user has chosen since. */
  settle(examples: Example[]): void {
    for (const { id, classId, role } of examples) {
      const query = `UPDATE chips SET role = ?, role_origin = 'settled' WHERE id = ? AND class_id = ? AND role_origin = 'free'`;
      this.sql.run(query, role, id, classId);
    }
  }

  /** A new step ends the chance to redo earlier ones. */
  addStep(text: string, before: LabelState[]): void {
    this.sql.run('DELETE FROM label_steps WHERE undone');
    this.#remember(this.sql.run('INSERT INTO label_steps (text) VALUES (?)', text), before);
  }

  nextStep(direction: 'undo' | 'redo'): LabelStep | undefined {
    const choice = direction === 'undo' ? 'NOT undone ORDER BY id DESC' : 'undone ORDER BY id';
    return this.sql.get(`SELECT id, text FROM label_steps WHERE ${choice} LIMIT 1`);
  }

  /** Marks a step as undone or redone, and returns the states that its chips must now be given. */
  flip(stepId: number): LabelState[] {
    const other = this.sql.all<LabelState>(
      `SELECT chip_id AS id, ${STATE} FROM label_step_chips WHERE step_id = ?`,
      stepId,
    );
    this.#remember(stepId, this.states(other.map(({ id }) => id)));
    this.sql.run('UPDATE label_steps SET undone = NOT undone WHERE id = ?', stepId);
    return other;
  }

  #remember(stepId: number, states: LabelState[]): void {
    for (const { id, classId, role, roleOrigin, removed } of states) {
      this.sql.run(
        'INSERT OR REPLACE INTO label_step_chips VALUES (?, ?, ?, ?, ?, ?)',
        stepId,
        id,
        classId,
        role,
        roleOrigin,
        removed,
      );
    }
  }
}
