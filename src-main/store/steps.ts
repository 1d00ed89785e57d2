import { group, groups } from 'd3-array';
import type { Area, Areas } from './areas.ts';
import type { Classes, ClassState } from './classes.ts';
import { Queries, type Sql } from './database.ts';
import type { SceneRow, Scenes } from './scenes.ts';
import type { Site, Sites } from './sites.ts';
import type { Patch, Table } from './table.ts';
import type { Target, Targets } from './targets.ts';

export interface Step {
  id: number;
  text: string;
}

export type Direction = 'undo' | 'redo';

export interface Edits {
  targets?: Patch<Target>[];
  classes?: Patch<ClassState>[];
  sites?: Patch<Site>[];
  scenes?: Patch<SceneRow>[];
  areas?: Patch<Area>[];
}

type Kind = keyof Edits;

/** Rows that a step changed alike. */
interface Change {
  kind: Kind;
  ids: number[];
  before: object;
  after: object;
}

type Tables = { targets: Targets; classes: Classes; scenes: Scenes; sites: Sites; areas: Areas };

/** The undo log. A step holds the values that fields had before it, and those that it gave them. */
export class Steps extends Queries {
  readonly #tables: Tables;

  constructor(sql: Sql, tables: Tables) {
    super(sql);
    this.#tables = tables;
  }

  /** Makes the edits as a new step, which ends the chance to redo others. Returns its id, or null if nothing changes. */
  add(text: string, edits: Edits): number | null {
    const changes = this.#changesFor(edits);
    if (changes.length === 0) return null;
    this.sql.run('DELETE FROM steps WHERE undone');
    const id = this.sql.run('INSERT INTO steps (text) VALUES (?)', text);
    this.#save(id, changes);
    this.#apply(id, changes, 'after');
    return id;
  }

  next(direction: Direction): Step | undefined {
    const choice = direction === 'undo' ? 'NOT undone ORDER BY id DESC' : 'undone ORDER BY id';
    return this.sql.get(`SELECT id, text FROM steps WHERE ${choice} LIMIT 1`);
  }

  targetIds(stepId: number): number[] {
    const lists = this.sql.column<string>(
      `SELECT ids FROM step_changes WHERE step_id = ? AND kind = 'targets'`,
      stepId,
    );
    return [...new Set(lists.flatMap((ids) => this.#parsed<number[]>(ids)))];
  }

  take(stepId: number, direction: Direction): void {
    const rows = this.sql.all<Record<keyof Change, string>>('SELECT * FROM step_changes WHERE step_id = ?', stepId);
    const changes = rows.map(({ kind, ids, before, after }) =>
      this.#parsed<Change>(`{"kind": "${kind}", "ids": ${ids}, "before": ${before}, "after": ${after}}`),
    );
    this.#apply(stepId, changes, direction === 'undo' ? 'before' : 'after');
    this.sql.run('UPDATE steps SET undone = ? WHERE id = ?', Number(direction === 'undo'), stepId);
  }

  clear(): void {
    this.sql.run('DELETE FROM steps');
  }

  #parsed<Value>(text: string): Value {
    return this.sql.verified('its undo log is not as it was saved', () => JSON.parse(text) as Value);
  }

  #table(kind: Kind): Table<{ id: number }> {
    return this.#tables[kind];
  }

  #changesFor(edits: Edits): Change[] {
    return (Object.entries(edits) as [Kind, { id: number }[]][]).flatMap(([kind, patches]) => {
      const merged = [...group(patches, ({ id }) => id).values()].map(
        (same) => Object.assign(same[0], ...same) as (typeof same)[0],
      );
      return groups(merged, (patch) => JSON.stringify({ ...patch, id: undefined })).flatMap(([text, alike]) => {
        const after = JSON.parse(text) as object;
        const ids = alike.map(({ id }) => id);
        return this.#table(kind)
          .gather(ids, Object.keys(after))
          .flatMap(({ ids, values }) => (JSON.stringify(values) === text ? [] : { kind, ids, before: values, after }));
      });
    });
  }

  #save(stepId: number, changes: Change[]): void {
    for (const { kind, ids, before, after } of changes) {
      const texts = [ids, before, after].map((part) => JSON.stringify(part));
      this.sql.run('INSERT INTO step_changes VALUES (?, ?, ?, ?, ?)', stepId, kind, ...texts);
    }
  }

  #apply(stepId: number, changes: Change[], side: 'before' | 'after'): void {
    // Another class may hold a name that this gives. It yields that name as part of the step, and so gets it back.
    const renamings = changes.flatMap(({ kind, ids, [side]: values }) =>
      kind === 'classes' && 'name' in values ? ids.map((id) => ({ id, name: values.name as string })) : [],
    );
    const yielded = this.#tables.classes.freeNames(renamings).map(({ id, name, formerName }): Change => {
      const [held, given] = [{ name }, { name: formerName }];
      return { kind: 'classes', ids: [id], before: held, after: held, [side]: given };
    });
    this.#save(stepId, yielded);
    for (const change of [...yielded, ...changes]) this.#table(change.kind).write(change.ids, change[side]);
  }
}
