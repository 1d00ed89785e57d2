import type { SceneBox, SceneSummary } from '../../src-preload/contract/scenes.ts';
import type { Box, ReadOptions } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { LIVE, Queries } from './database.ts';
import { guessOf, type GuessColumns } from './detections.ts';

export interface NewScene {
  path: string;
  fingerprint: string;
  width: number;
  height: number;
  options: ReadOptions;
}

export interface Scene extends NewScene {
  id: number;
}

export class Scenes extends Queries {
  /** A scene that the project already knows takes the new path, and any options that are given. */
  add({ path, fingerprint, width, height, options }: NewScene): { id: number; isNew: boolean } {
    const isNew = !this.sql.get('SELECT 1 FROM scenes WHERE fingerprint = ?', fingerprint);
    const [id] = this.sql.column<number>(
      `INSERT INTO scenes (path, fingerprint, width, height, options) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (fingerprint) DO UPDATE SET options = json_patch(options, excluded.options)
       RETURNING id`,
      ...[path, fingerprint, width, height, JSON.stringify(options)],
    );
    // A scene that was removed and comes back finds its chips again.
    if (isNew) this.sql.run('UPDATE chips SET scene_id = ? WHERE scene_key = ? AND scene_id IS NULL', id, fingerprint);
    this.setPath(id, path);
    return { id, isNew };
  }

  get(id: number): Scene {
    const query = 'SELECT id, path, fingerprint, width, height, options FROM scenes WHERE id = ?';
    const row = this.sql.get<Omit<Scene, 'options'> & { options: string }>(query, id);
    if (!row) throw new UserError('That scene is no longer in this project.');
    return { ...row, options: JSON.parse(row.options) as ReadOptions };
  }

  list(): SceneSummary[] {
    return this.sql.all(`
      SELECT id, path, width, height, (SELECT count(*) FROM chips WHERE scene_id = scenes.id AND NOT removed) AS boxes
      FROM scenes ORDER BY id`);
  }

  setPath(id: number, path: string): void {
    this.sql.run('UPDATE scenes SET path = ? WHERE id = ?', path, id);
    this.sql.run('UPDATE chips SET source = :path WHERE scene_id = :id AND source != :path', { path, id });
  }

  setOptions(id: number, options: ReadOptions): void {
    this.sql.run('UPDATE scenes SET options = ? WHERE id = ?', JSON.stringify(options), id);
  }

  remove(id: number): void {
    this.sql.run('DELETE FROM scenes WHERE id = ?', id);
  }

  /** Those that were removed too, since undo may bring them back. */
  chipIds(id: number): number[] {
    return this.sql.column('SELECT id FROM chips WHERE scene_id = ?', id);
  }

  boxes(id: number): SceneBox[] {
    const rows = this.sql.all<GuessColumns & Pick<SceneBox, 'id' | 'classId' | 'mark'> & { box: string }>(
      `SELECT id, box, class_id AS classId, mark, best_id AS bestId, known, confidence
       FROM chips LEFT JOIN predictions ON version = ${LIVE} AND chip_id = id
       WHERE scene_id = ? AND NOT removed ORDER BY id`,
      id,
    );
    return rows.map((row) => ({
      id: row.id,
      box: JSON.parse(row.box) as Box,
      classId: row.classId,
      mark: row.mark,
      guess: guessOf(row),
    }));
  }

  /** Gives a chip another box about the same pixels, as part of a step of undo. */
  setBox(stepId: number, chipId: number, box: Box): void {
    this.sql.run('INSERT OR REPLACE INTO label_step_boxes SELECT ?, id, box FROM chips WHERE id = ?', stepId, chipId);
    this.sql.run('UPDATE chips SET box = ? WHERE id = ?', JSON.stringify(box), chipId);
  }

  /** Undoes or redoes what a step did to boxes. */
  flip(stepId: number): void {
    const query = 'SELECT chip_id AS chipId, box FROM label_step_boxes WHERE step_id = ?';
    for (const { chipId, box } of this.sql.all<{ chipId: number; box: string }>(query, stepId)) {
      this.setBox(stepId, chipId, JSON.parse(box) as Box);
    }
  }
}
