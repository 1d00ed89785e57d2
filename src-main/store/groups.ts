import type { Box, Role } from '../../src-preload/shared/terms.ts';
import { ifIntact, withChecksum } from '../checksum.ts';
import type { SharedGroups } from '../evaluation/split.ts';
import type { Description } from '../grouping/groups.ts';
import type { Spot } from '../grouping/spots.ts';
import { IN_LIST, Queries } from './database.ts';

export interface UndescribedChip {
  id: number;
  hash: string;
  /** Its scene, if it was cut from one. */
  image: string | null;
  box: Box;
}

export interface DescribedChip {
  id: number;
  hash: string;
  /** Whether it has been compared with the chips before it. */
  matched: 0 | 1;
  /** The hash that names its look, and its group. Null where it is alone in it. */
  look: string | null;
  group: string | null;
  key: Buffer;
  spot: string | null;
}

/** The group of the pixels with this hash, for use inside a query. */
export const groupOf = (hash: string): string =>
  `coalesce((SELECT group_key FROM chip_groups WHERE chip_groups.hash = ${hash}), ${hash})`;

const UNDESCRIBED = `FROM chips CROSS JOIN targets USING (hash)
  WHERE NOT EXISTS (SELECT 1 FROM chip_groups WHERE chip_groups.hash = chips.hash) AND touched`;

/** Which chips show one object or one look. Chips go by their pixels here, as they do in a model. */
export class Groups extends Queries {
  areUpToDate(): boolean {
    const areAllDescribed = this.sql.column(
      'SELECT (SELECT count(*) FROM chips) = (SELECT count(*) FROM chip_groups)',
    )[0];
    if (!areAllDescribed && this.sql.get(`SELECT 1 ${UNDESCRIBED}`)) return false;
    return !this.sql.get('SELECT 1 FROM chip_groups WHERE NOT matched');
  }

  undescribed(): UndescribedChip[] {
    return this.sql
      .all<Omit<UndescribedChip, 'box'> & { box: string }>(
        `SELECT min(targets.id) AS id, hash, iif(scene_key IS NULL, NULL, source) AS image, box ${UNDESCRIBED}
         GROUP BY hash ORDER BY 1`,
      )
      .map((row) => ({ ...row, box: JSON.parse(row.box) as Box }));
  }

  /** Passes over pixels that have been described or erased meanwhile. */
  describe(hash: string, { key, texture }: Description, spot: Spot): void {
    const [id] = this.sql.column<number>(
      'INSERT OR IGNORE INTO chip_groups (hash, search_key, spot) SELECT hash, ?, ? FROM chips WHERE hash = ? RETURNING id',
      ...[key, (spot.inImage ?? spot.onGround) ? JSON.stringify(spot) : null, hash],
    );
    if (id !== undefined) this.sql.run('INSERT INTO chip_textures VALUES (?, ?)', id, withChecksum(texture));
  }

  /** Up to `limit` of the described chips that follow this id. */
  after(id: number, limit: number): DescribedChip[] {
    return this.sql.all(
      `SELECT id, hash, matched, look_key AS look, group_key AS "group", search_key AS key, spot
       FROM chip_groups WHERE id > ? ORDER BY id LIMIT ?`,
      ...[id, limit],
    );
  }

  describedIds(): number[] {
    return this.sql.column('SELECT id FROM chip_groups');
  }

  texture(id: number): Buffer | undefined {
    const stored = this.sql.column<Buffer>('SELECT texture FROM chip_textures WHERE id = ?', id).at(0);
    return stored && this.sql.verified('what tells look-alike chips is not as it was saved', () => ifIntact(stored));
  }

  assign({ id, look, group }: Pick<DescribedChip, 'id' | 'look' | 'group'>): void {
    this.sql.run('UPDATE chip_groups SET look_key = ?, group_key = ? WHERE id = ?', look, group, id);
  }

  setMatchedUpTo(id: number): void {
    this.sql.run('UPDATE chip_groups SET matched = 1 WHERE NOT matched AND id <= ?', id);
  }

  /** The groups of these pixels. Those that are alone, or not in this project, stand for themselves. */
  of(hashes: Iterable<string>): Set<string> {
    const all = [...hashes];
    const query = `SELECT group_key FROM chip_groups WHERE group_key IS NOT NULL AND hash ${IN_LIST}`;
    return new Set([...all, ...this.sql.column<string>(query, JSON.stringify(all))]);
  }

  /** Those of a class's groups that have chips in other classes too. */
  sharedBy(classId: number): SharedGroups {
    const rows = this.sql.all<{ key: string; fixed: Role | null }>(
      `SELECT group_key AS key, max(coalesce(given_role, settled_role)) AS fixed
       FROM chip_groups CROSS JOIN targets USING (hash) WHERE role IS NOT NULL AND group_key IN (
         SELECT group_key FROM targets CROSS JOIN chip_groups USING (hash) WHERE class_id = ? AND NOT removed)
       GROUP BY group_key HAVING min(class_id) != max(class_id)`,
      classId,
    );
    return new Map(rows.map(({ key, fixed }) => [key, fixed]));
  }
}
