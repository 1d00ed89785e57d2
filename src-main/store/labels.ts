import type { Mark } from '../../src-preload/contract/chips.ts';
import type { Box, Role } from '../../src-preload/shared/terms.ts';
import { IN_LIST, Queries } from './database.ts';
import { groupOf } from './groups.ts';

export interface LabelState {
  id: number;
  classId: number | null;
  role: Role | null;
  /** A role that the app chose is `free` to change until an update has used it, and `settled` from then on. */
  roleOrigin: 'user' | 'free' | 'settled';
  /** Only a chip with no class has one. */
  mark: Mark | null;
  /** A person stands by its label, whatever the model or a duplicate says. */
  confirmed: 0 | 1;
  /** A removed chip has no class and is listed nowhere, but is kept so that undo can bring it back. */
  removed: 0 | 1;
}

/** A labelled chip, without its pixels. */
export interface Example extends LabelState {
  classId: number;
  role: Role;
  hash: string;
  /** Shared by the chips of one object or one look. */
  group: string;
  sceneKey: string | null;
  source: string;
  box: Box;
  /** Differs wherever the pixels or the geometry do. */
  content: string;
}

export interface LabelStep {
  id: number;
  text: string;
}

const STATE = 'class_id AS classId, role, role_origin AS roleOrigin, mark, confirmed, removed';
const EXAMPLES = `SELECT id, ${STATE}, hash, ${groupOf('chips.hash')} AS "group",
  scene_key AS sceneKey, source, box, hash || geometry AS content FROM chips`;

/** Each chip's class and role, and the steps by which they can be undone. */
export class Labels extends Queries {
  states(ids: number[]): LabelState[] {
    return this.sql.all(`SELECT id, ${STATE} FROM chips WHERE id ${IN_LIST}`, JSON.stringify(ids));
  }

  set(state: LabelState): void {
    this.sql.run(
      `UPDATE chips SET class_id = :classId, role = :role, role_origin = :roleOrigin, mark = :mark,
         confirmed = :confirmed, removed = :removed WHERE id = :id`,
      state,
    );
  }

  /** Notes that a chip's pixels came again under another label. A new claim opens a settled conflict again. */
  claim(id: number, classId: number, source: string): void {
    const added = this.sql.all('INSERT OR IGNORE INTO label_claims VALUES (?, ?, ?) RETURNING 1', id, classId, source);
    if (added.length > 0) this.sql.run('UPDATE chips SET confirmed = 0 WHERE id = ?', id);
  }

  /** In the order of their hashes, which does not depend on how they came into the project. */
  examples(classId?: number): Example[] {
    const rows: (Omit<Example, 'box'> & { box: string })[] =
      classId === undefined
        ? this.sql.all(`${EXAMPLES} WHERE class_id IS NOT NULL ORDER BY hash`)
        : this.sql.all(`${EXAMPLES} WHERE class_id = ? ORDER BY hash`, classId);
    return rows.map((row) => ({ ...row, box: JSON.parse(row.box) as Box }));
  }

  /** Fixes these chips in the roles that an update used them in, unless the user has chosen since. */
  settle(examples: Example[]): void {
    for (const { id, classId, role } of examples) {
      const query = `UPDATE chips SET role = ?, role_origin = 'settled' WHERE id = ? AND class_id = ? AND role_origin = 'free'`;
      this.sql.run(query, role, id, classId);
    }
  }

  /** Whether the chip with these pixels is set aside, or labelled as another class. */
  speaksAgainst(hash: string, classId: number): boolean {
    const query = 'SELECT 1 FROM chips WHERE hash = ? AND (mark IS NOT NULL OR class_id != ?)';
    return this.sql.get(query, hash, classId) !== undefined;
  }

  /** An undone step knows nothing of later changes, so any change ends the chance to redo it. */
  endRedo(): void {
    this.sql.run('DELETE FROM label_steps WHERE undone');
  }

  /** Returns its id. */
  addStep(text: string, before: LabelState[]): number {
    this.endRedo();
    const stepId = this.sql.run('INSERT INTO label_steps (text) VALUES (?)', text);
    this.#remember(stepId, before);
    return stepId;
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
    const values = ':stepId, :id, :classId, :role, :roleOrigin, :mark, :confirmed, :removed';
    for (const state of states) {
      this.sql.run(`INSERT OR REPLACE INTO label_step_chips VALUES (${values})`, { ...state, stepId });
    }
  }
}
