import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { UserError } from '../errors.ts';
import { LIVE, Queries } from './database.ts';

export interface ClassState {
  id: number;
  name: string;
  colour: number;
  /** A retired class keeps its labels, but is left out of the next model. */
  retired: 0 | 1;
  /** The class that has taken over its chips and its name. A merged class is retired too. */
  mergedInto: number | null;
}

const STATE = 'name, colour, retired, merged_into AS mergedInto';

/** A class is never deleted, so that old versions and steps of undo keep their meaning. */
export class Classes extends Queries {
  find(name: string): number | undefined {
    return this.sql.column<number>('SELECT id FROM classes WHERE name = ?', name).at(0);
  }

  /** The id of the class with this name, which is made if there is none. */
  ensure(name: string): number {
    return this.find(name) ?? this.sql.run('INSERT INTO classes (name, colour) SELECT ?, count(*) FROM classes', name);
  }

  /** The class that a label of this name stands for: as `ensure`, but a merged class gives the one that it joined. */
  forLabel(name: string): number {
    const { id, mergedInto } = this.state(this.ensure(name));
    return mergedInto ?? id;
  }

  names(): Map<number, string> {
    return new Map(this.states().map(({ id, name }) => [id, name]));
  }

  states(): ClassState[] {
    return this.sql.all(`SELECT id, ${STATE} FROM classes ORDER BY id`);
  }

  state(id: number): ClassState {
    const state = this.sql.get<ClassState>(`SELECT id, ${STATE} FROM classes WHERE id = ?`, id);
    if (!state) throw new UserError(`This project has no class ${id}.`);
    return state;
  }

  /** The classes that were merged into this one. */
  mergedInto(id: number): number[] {
    return this.sql.column('SELECT id FROM classes WHERE merged_into = ?', id);
  }

  /** The classes that have chips, are in the live model or can be restored. */
  inUse(): ClassSummary[] {
    const rows = this.sql.all<ClassState & { train: number; test: number; live: number }>(`
      SELECT id, ${STATE},
        (SELECT count(*) FROM chips WHERE class_id = classes.id AND role = 'train') AS train,
        (SELECT count(*) FROM chips WHERE class_id = classes.id AND role = 'test') AS test,
        EXISTS (SELECT 1 FROM version_classes WHERE version = ${LIVE} AND class_id = classes.id) AS live,
        EXISTS (SELECT 1 FROM classes AS other WHERE other.merged_into = classes.id) AS joined
      FROM classes WHERE train OR test OR live OR joined OR retired ORDER BY id`);
    return rows.map(({ id, name, colour, retired, mergedInto, train, test, live }) => ({
      ...{ id, name, colour, mergedInto, train, test },
      retired: retired === 1,
      inLiveModel: live === 1,
    }));
  }

  #formerName(name: string): string {
    let former = `${name} (former)`;
    for (let number = 2; this.find(former) !== undefined; number++) former = `${name} (former ${number})`;
    return former;
  }

  /**
   * Gives classes these states as part of a step of undo, which keeps the states that they had. Another class that holds
   * one of their names gives it up, and becomes "name (former)".
   */
  set(stepId: number, wanted: ClassState[]): void {
    const holders = wanted
      .flatMap(({ name }) => this.find(name) ?? [])
      .filter((holder) => !wanted.some(({ id }) => id === holder))
      .map((holder) => this.state(holder));
    const states = [...wanted, ...holders.map((holder) => ({ ...holder, name: this.#formerName(holder.name) }))];
    for (const { id } of states) {
      const columns = 'id, name, colour, retired, merged_into';
      this.sql.run(
        `INSERT OR REPLACE INTO label_step_classes SELECT ?, ${columns} FROM classes WHERE id = ?`,
        stepId,
        id,
      );
      // Names are unique at every moment, and no real one starts with a space.
      this.sql.run(`UPDATE classes SET name = ' ' || id WHERE id = ?`, id);
    }
    const columns = 'name = :name, colour = :colour, retired = :retired, merged_into = :mergedInto';
    for (const state of states) this.sql.run(`UPDATE classes SET ${columns} WHERE id = :id`, state);
  }

  /** Undoes or redoes what a step did to classes. */
  flip(stepId: number): void {
    this.set(stepId, this.sql.all(`SELECT class_id AS id, ${STATE} FROM label_step_classes WHERE step_id = ?`, stepId));
  }
}
