import type { DetectionChanges, Guess, SceneDetection } from '../../src-preload/contract/scenes.ts';
import type { Box, Detection } from '../../src-preload/shared/terms.ts';
import { IN_LIST, LIVE, Queries } from './database.ts';

/** Few enough that sending them does not hold up the main process. */
const PAGE = 2000;

export type GuessColumns = Omit<Guess, 'bestId'> & { bestId: number | null };

export const guessOf = ({ bestId, known, confidence }: GuessColumns): Guess | null =>
  bestId === null ? null : { bestId, known, confidence };

/** A detection and a box are of one object where each holds the other's centre. */
const isSameObject = (x0: string, y0: string, x1: string, y1: string): string => `
  centre_x BETWEEN ${x0} AND ${x1} AND centre_y BETWEEN ${y0} AND ${y1}
  AND (${x0} + ${x1}) / 2.0 BETWEEN x0 AND x1 AND (${y0} + ${y1}) / 2.0 BETWEEN y0 AND y1`;

const UNSCORED = `scene_id = ? AND coalesce(version, 0) != ${LIVE}`;

type Row = GuessColumns & Record<'id' | 'x0' | 'y0' | 'x1' | 'y1' | 'strength' | 'dismissed', number>;

/**
 * What the detector found in each scene. A detection that the analyst labels becomes a chip, which covers it from then
 * on, so a label owes nothing to this table. Every change is stamped, so that a page fetches only what is new.
 */
export class Detections extends Queries {
  /** Passes over objects that were dismissed before. */
  add(sceneId: number, found: Detection[]): void {
    const stamp = this.#nextStamp(sceneId);
    for (const { box, strength } of found) {
      const [x0, y0, x1, y1] = box;
      this.sql.run(
        `INSERT INTO detections (scene_id, x0, y0, x1, y1, strength, stamp)
         SELECT :sceneId, :x0, :y0, :x1, :y1, :strength, :stamp WHERE NOT EXISTS (
           SELECT 1 FROM detections WHERE scene_id = :sceneId AND ${isSameObject(':x0', ':y0', ':x1', ':y1')} AND dismissed)`,
        { sceneId, x0, y0, x1, y1, strength, stamp },
      );
    }
  }

  clear(sceneId: number): void {
    this.sql.run('DELETE FROM detections WHERE scene_id = ? AND NOT dismissed', sceneId);
  }

  setSearch(sceneId: number, search: DetectionChanges['search']): void {
    this.sql.run('UPDATE scenes SET search = ? WHERE id = ?', JSON.stringify(search), sceneId);
  }

  /** In the order given, without those that are gone. */
  withIds(ids: number[]): SceneDetection[] {
    const rows = this.sql.all<Row>(
      `SELECT detections.id, x0, y0, x1, y1, strength, dismissed, iif(version = ${LIVE}, best_id, NULL) AS bestId, known, confidence
       FROM json_each(?) CROSS JOIN detections ON detections.id = value ORDER BY key`,
      JSON.stringify(ids),
    );
    return rows.map((row) => {
      const { id, x0, y0, x1, y1, strength, dismissed } = row;
      return { id, box: [x0, y0, x1, y1], strength, dismissed: dismissed === 1, guess: guessOf(row) };
    });
  }

  changes(sceneId: number, since: number, afterId: number): DetectionChanges {
    const query = `SELECT id FROM detections WHERE scene_id = ? AND stamp > ? AND id > ? ORDER BY id LIMIT ${PAGE}`;
    const changed = this.withIds(this.sql.column(query, sceneId, since, afterId));
    const { stamp = 0, search = 'null' } =
      this.sql.get<{ stamp: number; search: string }>('SELECT stamp, search FROM scenes WHERE id = ?', sceneId) ?? {};
    const countOf = (condition: string): number =>
      this.sql.column<number>(`SELECT count(*) FROM detections WHERE ${condition}`, sceneId)[0];
    return {
      changed,
      more: changed.length === PAGE,
      stamp,
      count: countOf('scene_id = ?'),
      unscored: countOf(UNSCORED),
      search: JSON.parse(search) as DetectionChanges['search'],
    };
  }

  /** Each detection that a chip stands for, with that chip. */
  covered(sceneId: number): [detectionId: number, chipId: number][] {
    const rows = this.sql.all<{ id: number; chipId: number }>(
      `WITH boxes AS MATERIALIZED (
         SELECT id AS chipId, box ->> 0 AS l, box ->> 1 AS t, box ->> 2 AS r, box ->> 3 AS b
         FROM chips WHERE scene_id = :sceneId AND NOT removed)
       SELECT id, chipId FROM boxes CROSS JOIN detections
       WHERE scene_id = :sceneId AND ${isSameObject('l', 't', 'r', 'b')}`,
      { sceneId },
    );
    return rows.map(({ id, chipId }) => [id, chipId]);
  }

  /** Strongest first, as the analyst will take them. None where there is no live model. */
  unscored(sceneId: number): { id: number; box: Box }[] {
    return this.sql
      .all<Row>(`SELECT id, x0, y0, x1, y1 FROM detections WHERE ${UNSCORED} ORDER BY strength DESC`, sceneId)
      .map(({ id, x0, y0, x1, y1 }) => ({ id, box: [x0, y0, x1, y1] }));
  }

  setGuesses(sceneId: number, version: number, guesses: (Guess & { id: number })[]): void {
    const stamp = this.#nextStamp(sceneId);
    for (const { id, bestId, known, confidence } of guesses) {
      const query = 'UPDATE detections SET version = ?, best_id = ?, known = ?, confidence = ?, stamp = ? WHERE id = ?';
      this.sql.run(query, version, bestId, known, confidence, stamp, id);
    }
  }

  forgetGuesses(sceneId: number): void {
    this.sql.run(
      'UPDATE detections SET version = NULL, stamp = ? WHERE scene_id = ?',
      this.#nextStamp(sceneId),
      sceneId,
    );
  }

  /** Those of these ids that are, or are not, dismissed now. */
  among(ids: number[], dismissed: boolean): number[] {
    return this.sql.column(
      `SELECT id FROM detections WHERE id ${IN_LIST} AND dismissed = ?`,
      JSON.stringify(ids),
      Number(dismissed),
    );
  }

  /** Dismisses those that were not, and restores those that were, as part of a step of undo. */
  toggle(stepId: number, ids: number[]): void {
    this.sql.run('INSERT INTO label_step_detections SELECT ?, value FROM json_each(?)', stepId, JSON.stringify(ids));
    this.flip(stepId);
  }

  /** Undoes or redoes what a step did to detections. */
  flip(stepId: number): void {
    const inStep = 'id IN (SELECT detection_id FROM label_step_detections WHERE step_id = ?)';
    for (const sceneId of this.sql.column<number>(`SELECT DISTINCT scene_id FROM detections WHERE ${inStep}`, stepId)) {
      const query = `UPDATE detections SET dismissed = NOT dismissed, stamp = ? WHERE +scene_id = ? AND ${inStep}`;
      this.sql.run(query, this.#nextStamp(sceneId), sceneId, stepId);
    }
  }

  #nextStamp(sceneId: number): number {
    return this.sql.column<number>('UPDATE scenes SET stamp = stamp + 1 WHERE id = ? RETURNING stamp', sceneId)[0];
  }
}
