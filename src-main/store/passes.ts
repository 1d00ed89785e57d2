import type { Change, ClassCount, ComparisonSummary } from '../../src-preload/contract/sites.ts';
import { NAMED_ID } from './chip-search.ts';
import { IN_LIST, LIVE, Queries, tick } from './database.ts';
import { IS_CHIP, type Target } from './targets.ts';

/** Raised when passes are compared in another way, so that what is stored is worked out again. */
const REVISION = 3;

/** A target as it is compared. Its class is the analyst's, or else the model's. */
export interface PassTarget extends Pick<Target, 'id' | 'box' | 'corners' | 'strength' | 'classId' | 'clutterOf'> {
  dismissed: 0 | 1;
  /** A detection on which no person has spoken. */
  unjudged: 0 | 1;
}

export interface PassState {
  /** Differs after any change to what a comparison reads of the scene. */
  basis: string;
  searched: 0 | 1;
}

const WITH_PREDICTIONS = `targets LEFT JOIN predictions ON chip_id = targets.id AND version = ${LIVE}`;
const CLASS_ID = `coalesce(class_id, ${NAMED_ID})`;
const IS_UNJUDGED = `(how IS NULL AND hash IS NULL AND (decision = 'open' OR clutter_of NOT NULL))`;

const TARGETS = `SELECT json_group_array(json_object('id', targets.id, 'box', json(box), 'corners', json(corners),
  'strength', strength, 'classId', ${CLASS_ID}, 'clutterOf', clutter_of, 'dismissed', decision = 'not-target',
  'unjudged', ${IS_UNJUDGED})) FROM ${WITH_PREDICTIONS} WHERE scene_id = ? AND NOT removed`;

/** The targets of scenes as a site sees them, and the comparisons that have been made between scenes. */
export class Passes extends Queries {
  state(sceneId: number): PassState {
    return this.sql.get(
      `SELECT json_array(${REVISION}, stamp, (SELECT max(stamp) FROM targets WHERE scene_id = scenes.id), search,
          annotated, options, placement IS NULL, ${LIVE}, (SELECT json_group_array(id) FROM areas WHERE NOT removed
            AND (scene_id = scenes.id OR site_id = scenes.site_id OR coalesce(scene_id, site_id) IS NULL)),
          (SELECT json_group_array(json_array(id, merged_into)) FROM classes WHERE retired)) AS basis,
        coalesce(search ->> 'complete',
          annotated OR EXISTS (SELECT 1 FROM targets WHERE scene_id = scenes.id AND NOT removed)) AS searched
       FROM scenes WHERE id = ?`,
      sceneId,
    )!;
  }

  targets(sceneId: number): PassTarget[] {
    return JSON.parse(this.sql.column<string>(TARGETS, sceneId)[0]) as PassTarget[];
  }

  /** The targets of these scenes whose class a person gave or accepted. */
  confirmedIds(sceneIds: number[]): number[] {
    const query = `SELECT id FROM targets WHERE scene_id = ? AND ${IS_CHIP} AND decision = 'labelled'`;
    return sceneIds.flatMap((id) => this.sql.column<number>(query, id));
  }

  counts(sceneId: number): ClassCount[] {
    return this.sql.all(
      `SELECT ${CLASS_ID} AS classId, count(*) AS count, sum(best_id IS NULL AND ${LIVE} NOT NULL) AS unscored
       FROM ${WITH_PREDICTIONS} WHERE scene_id = ? AND NOT removed AND decision != 'not-target' GROUP BY 1`,
      sceneId,
    );
  }

  /** What a person has dismissed in this scene. */
  clutter(sceneId: number): PassTarget[] {
    const query = `${TARGETS} AND decision = 'not-target' AND NOT ${IS_UNJUDGED}`;
    return JSON.parse(this.sql.column<string>(query, sceneId)[0]) as PassTarget[];
  }

  /** Dismisses unjudged detections on account of a target, or with null opens them again. It is no step of undo. */
  carryClutter(ids: number[], sourceId: number | null): void {
    this.sql.run(
      `UPDATE targets SET decision = ?, clutter_of = ?, stamp = ? WHERE id ${IN_LIST} AND ${IS_UNJUDGED}`,
      ...[sourceId === null ? 'open' : 'not-target', sourceId, tick(this.sql), JSON.stringify(ids)],
    );
  }

  stored(fromId: number, toId: number): { basis: string; summary: ComparisonSummary } | undefined {
    const query = 'SELECT basis, summary FROM comparisons WHERE from_id = ? AND to_id = ?';
    const row = this.sql.get<{ basis: string; summary: string }>(query, fromId, toId);
    return row && { basis: row.basis, summary: this.#parsed(row.summary) };
  }

  changes(fromId: number, toId: number): Change[] {
    const query = 'SELECT changes FROM comparisons WHERE from_id = ? AND to_id = ?';
    return this.#parsed(this.sql.column<string>(query, fromId, toId)[0]);
  }

  saveComparison(fromId: number, toId: number, basis: string, summary: ComparisonSummary, changes: Change[]): void {
    const texts = [summary, changes].map((part) => JSON.stringify(part));
    this.sql.run('INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?)', fromId, toId, basis, ...texts);
  }

  #parsed<Value>(text: string): Value {
    return this.sql.verified('a comparison of passes is not as it was saved', () => JSON.parse(text) as Value);
  }
}
