import { decode, encode } from 'cbor-x';
import type { Box, Geometry, Role } from '../../src-preload/shared/terms.ts';
import { DIGEST_LENGTH } from '../digest.ts';
import { UserError } from '../errors.ts';
import type { Chip } from '../imagery/chip.ts';
import { Queries } from './database.ts';

export interface NewChip {
  chip: Chip;
  hash: string;
  source: string;
  box: Box;
  sceneId?: number;
  sceneKey?: string;
  importId?: number;
}

export interface ChipRecord {
  id: number;
  hash: string;
  source: string;
  sceneId: number | null;
  box: Box;
  geometry: Geometry;
  classId: number | null;
  label: string | null;
  role: Role | null;
  removed: 0 | 1;
}

/** A label with the file that it is in now: a scene may have been relinked since the chip was cut. */
export interface PlacedLabel extends Pick<ChipRecord, 'id' | 'source' | 'box'> {
  label: string;
  role: Role;
  /** Of the scene, for a chip that was cut from one. Its scene key still holds that once the scene is removed. */
  fingerprint: string | null;
}

type Row = Omit<ChipRecord, 'box' | 'geometry'> & { box: string; geometry: string };

const RECORDS = `
  SELECT chips.id, hash, source, scene_id AS sceneId, box, geometry, class_id AS classId, name AS label, role, removed
  FROM chips LEFT JOIN classes ON classes.id = class_id`;

function parsed(row: Row): ChipRecord {
  return { ...row, box: JSON.parse(row.box) as Box, geometry: JSON.parse(row.geometry) as Geometry };
}

export class Chips extends Queries {
  /** Returns its id. It counts as removed until it is given a state, so that adding it can be undone. */
  add({ chip: { geometry, ...pixels }, hash, source, box, sceneId, sceneKey, importId }: NewChip): number {
    const id = this.sql.run(
      'INSERT INTO chips (hash, source, scene_id, scene_key, box, geometry, import_id, removed) VALUES (?, ?, ?, ?, ?, ?, ?, 1)',
      ...[hash, source, sceneId, sceneKey, JSON.stringify(box), JSON.stringify(geometry), importId],
    );
    this.sql.run('INSERT INTO chip_pixels VALUES (?, ?)', id, encode(pixels));
    return id;
  }

  /** Gives a removed chip the origin under which it is being added again. */
  setOrigin(id: number, { source, box, sceneId, sceneKey, importId }: NewChip): void {
    this.sql.run(
      'UPDATE chips SET source = ?, scene_id = ?, scene_key = ?, box = ?, import_id = ? WHERE id = ?',
      ...[source, sceneId, sceneKey, JSON.stringify(box), importId, id],
    );
  }

  nextImportId(): number {
    return this.sql.column<number>('SELECT coalesce(max(import_id), 0) + 1 FROM chips')[0];
  }

  /** Answers that were given under the old geometry are forgotten. */
  setGeometry(id: number, geometry: Geometry): void {
    this.sql.run('UPDATE chips SET geometry = ? WHERE id = ?', JSON.stringify(geometry), id);
    this.sql.run('DELETE FROM predictions WHERE version IN (SELECT id FROM versions) AND chip_id = ?', id);
  }

  withHash(hash: string): ChipRecord | undefined {
    return this.sql.all<Row>(`${RECORDS} WHERE hash = ?`, hash).map(parsed).at(0);
  }

  record(id: number): ChipRecord {
    return parsed(this.#found(id, this.sql.get<Row>(`${RECORDS} WHERE chips.id = ?`, id)));
  }

  labelled(): ChipRecord[] {
    return this.sql.all<Row>(`${RECORDS} WHERE class_id IS NOT NULL ORDER BY chips.id`).map(parsed);
  }

  placedLabels(): PlacedLabel[] {
    const rows = this.sql.all<Omit<PlacedLabel, 'box'> & { box: string }>(
      `SELECT chips.id, coalesce(path, source) AS source, box, name AS label, coalesce(role, 'train') AS role,
         coalesce(fingerprint, iif(length(scene_key) = ${DIGEST_LENGTH}, scene_key, NULL)) AS fingerprint
       FROM chips JOIN classes ON classes.id = class_id LEFT JOIN scenes ON scenes.id = scene_id ORDER BY chips.id`,
    );
    return rows.map((row) => ({ ...row, box: JSON.parse(row.box) as Box }));
  }

  /** The only way to a chip's pixels. */
  read(id: number): Chip {
    const query = 'SELECT data, geometry FROM chip_pixels JOIN chips ON id = chip_id WHERE chip_id = ?';
    const { data, geometry } = this.#found(id, this.sql.get<{ data: Buffer; geometry: string }>(query, id));
    return { ...(decode(data) as Chip), geometry: JSON.parse(geometry) as Geometry };
  }

  #found<Found>(id: number, row: Found | undefined): Found {
    if (row === undefined) throw new UserError(`This project has no chip ${id}.`);
    return row;
  }
}
