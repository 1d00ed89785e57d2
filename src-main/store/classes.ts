import { range } from 'd3-array';
import type { ClassSummary } from '../../src-preload/contract/chips.ts';
import { CLASS_KEYS } from '../../src-preload/shared/constants.ts';
import { UserError } from '../errors.ts';
import { LIVE } from './database.ts';
import { Table } from './table.ts';

export interface ClassState {
  id: number;
  name: string;
  colour: number;
  key: number | null;
  /** A retired class keeps its labels, but is left out of the next model. */
  retired: 0 | 1;
  /** The class that has taken over its chips and its name. A merged class is retired too. */
  mergedInto: number | null;
}

const STATE = 'id, name, colour, key, retired, merged_into AS mergedInto';

/** A class, or the one that it was merged into, for use inside a query. */
export const standsFor = (classId: string): string =>
  `(SELECT coalesce(merged_into, id) FROM classes WHERE id = ${classId})`;

/** The classes that stand for a retired one. */
export const OUT_OF_USE = `(SELECT one.id FROM classes AS one JOIN classes AS heir
  ON heir.id = coalesce(one.merged_into, one.id) WHERE heir.retired)`;

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** A class is never deleted, so that old versions and steps of undo keep their meaning. */
export class Classes extends Table<ClassState> {
  protected readonly table = 'classes';

  find(name: string): number | undefined {
    return this.sql.column<number>('SELECT id FROM classes WHERE name = ?', name).at(0);
  }

  /** The id of the class with just this name, which is made if there is none. A key never passes on by itself. */
  ensure(name: string): number {
    const known = this.find(name);
    if (known !== undefined) return known;
    const held = this.sql.column<number | null>('SELECT key FROM classes');
    return this.insert({ name, colour: held.length, key: range(CLASS_KEYS.length).find((key) => !held.includes(key)) });
  }

  /** The class in use that has this name, in any case of its letters. */
  namedLike(name: string): ClassSummary | undefined {
    const alike = this.inUse().filter((one) => isSameName(one.name, name));
    return alike.find((one) => one.name === name) ?? alike.find(({ retired }) => !retired) ?? alike.at(0);
  }

  /** A class, or the one that it was merged into. */
  heirOf(id: number): ClassState {
    return this.state(this.state(id).mergedInto ?? id);
  }

  /** The class that a label of this name goes to. */
  takerOf(name: string): ClassState | undefined {
    const named = this.namedLike(name);
    return named && this.heirOf(named.id);
  }

  /** As `takerOf`, but the class is made if there is none. */
  forLabel(name: string): ClassState {
    return this.takerOf(name) ?? this.state(this.ensure(name));
  }

  names(): Map<number, string> {
    return new Map(this.states().map(({ id, name }) => [id, name]));
  }

  states(): ClassState[] {
    return this.sql.all(`SELECT ${STATE} FROM classes ORDER BY id`);
  }

  state(id: number): ClassState {
    const state = this.sql.get<ClassState>(`SELECT ${STATE} FROM classes WHERE id = ?`, id);
    if (!state) throw new UserError(`This project has no class ${id}.`);
    return state;
  }

  chipCount(id: number): number {
    return this.sql.column<number>('SELECT count(*) FROM targets WHERE class_id = ? AND NOT removed', id)[0];
  }

  /** The classes that have chips, are in the live model or can be restored. */
  inUse(): ClassSummary[] {
    const countOf = (role: string): string =>
      `(SELECT count(*) FROM targets WHERE class_id = classes.id AND role IS ${role} AND NOT removed)`;
    const rows = this.sql.all<ClassState & Record<'train' | 'test' | 'accepted' | 'live' | 'provisional', number>>(`
      WITH counted AS MATERIALIZED (
        SELECT ${STATE}, ${countOf(`'train'`)} AS train, ${countOf(`'test'`)} AS test, ${countOf('NULL')} AS accepted,
          EXISTS (SELECT 1 FROM version_classes WHERE version = ${LIVE} AND class_id = classes.id) AS live,
          (SELECT provisional FROM version_classes WHERE version = ${LIVE} AND class_id = classes.id) AS provisional
        FROM classes)
      SELECT * FROM counted
      WHERE train OR test OR accepted OR live OR retired OR id IN (SELECT merged_into FROM classes) ORDER BY id`);
    return rows.map(({ retired, live, provisional, ...row }) => ({
      ...row,
      retired: retired === 1,
      inLiveModel: live === 1,
      provisional: provisional === 1,
    }));
  }

  /** Clears the way for these renamings. Returns the other classes that hold one of the names, and what to call them. */
  freeNames(renamings: { id: number; name: string }[]): { id: number; name: string; formerName: string }[] {
    // Names are unique at every moment, and no real one starts with a space.
    for (const { id } of renamings) this.write([id], { name: ` ${id}` });
    const isTaken = (name: string): boolean =>
      this.find(name) !== undefined || renamings.some((renaming) => renaming.name === name);
    return renamings.flatMap(({ name }) => {
      const id = this.find(name);
      if (id === undefined) return [];
      let formerName = `${name} (former)`;
      for (let number = 2; isTaken(formerName); number++) formerName = `${name} (former ${number})`;
      return { id, name, formerName };
    });
  }
}
