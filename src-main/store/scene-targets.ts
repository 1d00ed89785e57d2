import type { Cursor, SceneTarget, TargetChanges } from '../../src-preload/contract/scenes.ts';
import type { Box, Corners, Detection } from '../../src-preload/shared/terms.ts';
import { CONFIDENCE, IS_POSSIBLY, NAMED_ID } from './chip-search.ts';
import { standsFor } from './classes.ts';
import { IN_LIST, LIVE, Queries, tick } from './database.ts';
import { groupOf } from './groups.ts';
import type { Scene } from './scenes.ts';
import { IMPORT_STANDS, type Target } from './targets.ts';

/** Few enough that sending them does not hold up the main process. */
const PAGE = 1000;

/** Whether a point lies between each pair of an oriented box's opposite sides. Null for an upright box. */
function surrounds(corners: string, x: string, y: string): string {
  const at = (corner: number, axis: number): string => `(${corners} ->> '$[${corner % 4}][${axis}]')`;
  const side = (i: number): string =>
    `((${at(i + 1, 0)} - ${at(i, 0)}) * (${y} - ${at(i, 1)}) - (${at(i + 1, 1)} - ${at(i, 1)}) * (${x} - ${at(i, 0)}))`;
  return `${side(0)} * ${side(2)} >= 0 AND ${side(1)} * ${side(3)} >= 0`;
}

/**
 * Two boxes are of one object where each holds the other's centre. One is bound, and the other is in a row. Ships that
 * lie abreast on a slant pass that test too, so of two oriented boxes one must surround the other's centre.
 */
const isSameObject = (prefix: '' | 'first_'): string => `scene_id = :sceneId
  AND ${prefix}x BETWEEN :x0 AND :x1 AND ${prefix}y BETWEEN :y0 AND :y1
  AND (:x0 + :x1) / 2 BETWEEN ${prefix}box ->> 0 AND ${prefix}box ->> 2
  AND (:y0 + :y1) / 2 BETWEEN ${prefix}box ->> 1 AND ${prefix}box ->> 3
  AND coalesce(${surrounds('corners', '(:x0 + :x1) / 2', '(:y0 + :y1) / 2')}
    OR ${surrounds(':corners', `${prefix}x`, `${prefix}y`)}, TRUE)`;

const IS_UNTOUCHED = `origin = 'detected' AND NOT touched AND NOT removed`;
const IS_UNDECIDED = `origin = 'detected' AND NOT removed
  AND (NOT touched OR (+import_id NOT NULL AND +hash IS NULL AND how IS NULL))`;

// These run once for each of many boxes, and are too long to be put together each time.
const SAME_AS_DETECTION = `SELECT id, touched FROM targets WHERE ${isSameObject('')} AND NOT removed UNION ALL
  SELECT id, touched FROM targets WHERE ${isSameObject('first_')} AND touched AND origin = 'detected'
    AND (import_id IS NULL OR ${IMPORT_STANDS})`;
const SAME_AND_UNDECIDED = `SELECT id FROM targets WHERE ${isSameObject('')} AND ${IS_UNDECIDED}`;
const SAME_AND_BROUGHT_IN = `SELECT removed FROM targets WHERE ${isSameObject('')} AND touched AND NOT removed UNION ALL
  SELECT removed FROM targets WHERE ${isSameObject('first_')} AND ${IMPORT_STANDS}`;

const WITH_PREDICTIONS = `targets LEFT JOIN predictions ON chip_id = targets.id AND version = ${LIVE}`;

const flag = (condition: string): string => `json(iif(${condition}, 'true', 'false'))`;

const TARGET = `json_object(
  'id', targets.id, 'origin', origin, 'box', json(box), 'corners', json(corners), 'strength', strength,
  'score', score, 'proposedClass', proposed_class,
  'extent', json(extent), 'hasChip', ${flag('hash NOT NULL')}, 'teaches', ${flag('role NOT NULL')},
  'decision', decision, 'classId', class_id, 'how', how, 'decidedBy', decided_by, 'decidedAt', decided_at, 'note', note,
  'prediction', iif(best_id IS NULL, NULL, json_object(
    'bestId', ${standsFor('best_id')}, 'classId', ${NAMED_ID}, 'possibly', ${flag(IS_POSSIBLY)},
    'known', known, 'confidence', ${CONFIDENCE})))`;

const edges = (sceneId: number, [x0, y0, x1, y1]: Box, corners?: Corners | null): object => ({
  ...{ sceneId, x0, y0, x1, y1 },
  corners: corners ? JSON.stringify(corners) : null,
});

/** A target as the detector learns from it. Its group is that of its chip, if it has one. */
export type JudgedTarget = Pick<Target, 'id' | 'sceneId' | 'origin' | 'box' | 'corners' | 'decision' | 'givenRole'> & {
  group: string | null;
};

/** The targets in each scene, by place and by the time of their last change, so that a page fetches only what is new. */
export class SceneTargets extends Queries {
  /**
   * Takes in what the detector has found, and returns the ids of the detections that stand for it. An object that is a
   * target already, or was one, gets no second record. `taken` holds the ids that this search has returned so far.
   */
  addDetections({ id: sceneId, path, fingerprint }: Scene, found: Detection[], taken: ReadonlySet<number>): number[] {
    const stamp = tick(this.sql);
    const ids = new Set<number>();
    for (const { box, corners, score, strength = null, lengthM, widthM, headingDeg } of found) {
      const same = this.sql.all<{ id: number; touched: 0 | 1 }>(SAME_AS_DETECTION, edges(sceneId, box, corners));
      if (same.some(({ touched }) => touched)) continue;
      const id = same.find(({ id }) => !taken.has(id) && !ids.has(id))?.id ?? null;
      const extent = lengthM === undefined ? null : JSON.stringify({ lengthM, widthM, headingDeg });
      const [saved] = this.sql.column<number>(
        `INSERT INTO targets (id, origin, source, scene_id, scene_key, box, first_box, corners, score, strength, extent, stamp)
         VALUES (:id, 'detected', :path, :sceneId, :fingerprint, :box, :box, :corners, :score, :strength, :extent, :stamp)
         ON CONFLICT DO UPDATE SET box = :box, first_box = :box, corners = :corners, score = :score,
           strength = :strength, extent = :extent, stamp = :stamp
         RETURNING id`,
        {
          id,
          path,
          sceneId,
          fingerprint,
          box: JSON.stringify(box),
          corners: JSON.stringify(corners),
          score,
          strength,
          extent,
          stamp,
        },
      );
      ids.add(saved);
    }
    return [...ids];
  }

  /** The detections that no command has touched. */
  untouched(sceneId: number): number[] {
    return this.sql.column(`SELECT id FROM targets WHERE scene_id = ? AND ${IS_UNTOUCHED}`, sceneId);
  }

  /** Those, and the imported ones of which nothing has been decided: all of them, or those of the object in a box. */
  undecided(sceneId: number, box?: Box, corners?: Corners | null): number[] {
    return box
      ? this.sql.column(SAME_AND_UNDECIDED, edges(sceneId, box, corners))
      : this.sql.column(`SELECT id FROM targets WHERE scene_id = ? AND ${IS_UNDECIDED}`, sceneId);
  }

  /** Whether a person or an import has brought in the object in a box, or it was imported and has been removed since. */
  stateOfObject(sceneId: number, box: Box, corners?: Corners | null): 'there' | 'removed' | undefined {
    const removed = this.sql.column<0 | 1>(SAME_AND_BROUGHT_IN, edges(sceneId, box, corners));
    if (removed.length === 0) return undefined;
    return removed.includes(0) ? 'there' : 'removed';
  }

  dropDetections(sceneId: number, ids: number[]): void {
    this.sql.run(`DELETE FROM targets WHERE id ${IN_LIST} AND ${IS_UNTOUCHED}`, JSON.stringify(ids));
    this.sql.run('UPDATE scenes SET stamp = stamp + 1 WHERE id = ?', sceneId);
  }

  /** The targets of all scenes, in an order that does not depend on how they came into the project. */
  judged(): JudgedTarget[] {
    const query = `SELECT json_object('id', id, 'sceneId', scene_id, 'origin', origin, 'box', json(box),
        'corners', json(corners), 'decision', decision, 'givenRole', given_role, 'group', ${groupOf('targets.hash')})
      FROM targets WHERE scene_id NOT NULL AND NOT removed ORDER BY y, x`;
    return this.sql.column<string>(query).map((row) => JSON.parse(row) as JudgedTarget);
  }

  idsIn(sceneId: number): number[] {
    return this.sql.column('SELECT id FROM targets WHERE scene_id = ? AND NOT removed ORDER BY id', sceneId);
  }

  /** In the order given, without those that are gone. */
  withIds(ids: number[]): SceneTarget[] {
    const query = `SELECT ${TARGET} FROM json_each(?) AS list CROSS JOIN ${WITH_PREDICTIONS}
      WHERE targets.id = list.value AND NOT removed ORDER BY list.key`;
    return this.sql.column<string>(query, JSON.stringify(ids)).map((row) => JSON.parse(row) as SceneTarget);
  }

  changes(sceneId: number, cursor?: Cursor): TargetChanges {
    // Deleted detections, another live model and merged or retired classes change the list without stamping a target.
    const { basis = '', search = 'null' } =
      this.sql.get<{ basis: string; search: string }>(
        `SELECT search, json_array(id, stamp, ${LIVE},
           (SELECT json_group_array(json_array(id, merged_into)) FROM classes WHERE retired)) AS basis
         FROM scenes WHERE id = ?`,
        sceneId,
      ) ?? {};
    const from = cursor?.basis === basis ? cursor : { stamp: 0, id: 0 };
    const rows = this.sql.all<{ id: number; stamp: number; removed: 0 | 1 }>(
      `SELECT id, stamp, removed FROM targets WHERE scene_id = ? AND (stamp, id) > (?, ?) ORDER BY stamp, id LIMIT ${PAGE}`,
      ...[sceneId, from.stamp, from.id],
    );
    const { stamp, id } = rows.at(-1) ?? from;
    return {
      fresh: from !== cursor,
      changed: this.withIds(rows.map(({ id }) => id)),
      removedIds: rows.flatMap(({ id, removed }) => (removed ? id : [])),
      cursor: { basis, stamp, id },
      more: rows.length === PAGE,
      search: JSON.parse(search) as TargetChanges['search'],
    };
  }

  /** Those that the live model has not seen: strongest first, as the analyst will take them. */
  unscored(sceneId: number): number[] {
    return this.sql.column(
      `SELECT id FROM ${WITH_PREDICTIONS} WHERE scene_id = ? AND NOT removed AND best_id IS NULL
       ORDER BY score DESC, strength DESC NULLS FIRST`,
      sceneId,
    );
  }
}
