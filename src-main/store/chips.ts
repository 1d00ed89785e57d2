import { decode, encode } from 'cbor-x';
import type { Box, Corners, Geometry, Origins, Role } from '../../src-preload/shared/terms.ts';
import { DIGEST_LENGTH } from '../digest.ts';
import { UserError } from '../errors.ts';
import { boxCueOf, type Chip } from '../imagery/chip.ts';
import { pixelsHash } from '../imagery/fingerprint.ts';
import { IN_LIST, Queries } from './database.ts';
import type { Target } from './targets.ts';

export interface ChipRecord extends Pick<
  Target,
  'id' | 'source' | 'sceneId' | 'box' | 'geometry' | 'classId' | 'role'
> {
  hash: string;
  label: string | null;
  removed: 0 | 1;
}

export interface PlacedLabel extends Pick<ChipRecord, 'id' | 'source' | 'box'> {
  label: string;
  role: Role;
  corners?: Corners;
  /** Of the scene, for a chip that was cut from one. */
  fingerprint: string | null;
}

/** What a target takes from its chip. */
export type Cut = Pick<Target, 'hash' | 'geometry' | 'origins'>;

type Row = Omit<ChipRecord, 'box' | 'geometry'> & { box: string; geometry: string };

/** A scene's key is its fingerprint. A chip file may name its scene in other words. */
const FINGERPRINT = `iif(length(scene_key) = ${DIGEST_LENGTH} AND unhex(scene_key) NOT NULL, scene_key, NULL)`;

const RECORDS = `
  SELECT targets.id, coalesce(hash, former_hash) AS hash, source, (SELECT id FROM scenes WHERE id = scene_id AND NOT scenes.removed) AS sceneId, box, geometry,
    class_id AS classId, name AS label, role, removed
  FROM targets LEFT JOIN classes ON classes.id = class_id`;

const IS_SPARE = 'NOT EXISTS (SELECT 1 FROM targets WHERE hash = chips.hash AND NOT removed)';

type Outline = { box: string; corners: string | null };

function outlineOf({ box, corners }: Outline): Pick<PlacedLabel, 'box' | 'corners'> {
  return { box: JSON.parse(box) as Box, corners: corners === null ? undefined : (JSON.parse(corners) as Corners) };
}

function parsed(row: Row): ChipRecord {
  return { ...row, box: JSON.parse(row.box) as Box, geometry: JSON.parse(row.geometry) as Geometry };
}

/** Pixels, which never change and are known by their hash, and the targets that have them. Ids are the targets'. */
export class Chips extends Queries {
  has(hash: string): boolean {
    return this.sql.get('SELECT 1 FROM chips WHERE hash = ?', hash) !== undefined;
  }

  /** Keeps a chip's pixels, unless they are there already. The rest belongs to its target. */
  store({ geometry, origins = {}, box, ...pixels }: Chip, hash: string): Cut {
    if (!this.has(hash)) {
      const id = this.sql.run('INSERT INTO chips (hash) VALUES (?)', hash);
      this.sql.run('INSERT INTO chip_pixels VALUES (?, ?)', id, encode(pixels));
    }
    return { hash, geometry, origins };
  }

  /** A target that has, or last had, these pixels. */
  withHash(hash: string): ChipRecord | undefined {
    return this.sql.all<Row>(`${RECORDS} WHERE hash = ? ORDER BY removed LIMIT 1`, hash).map(parsed).at(0);
  }

  record(id: number): ChipRecord {
    return parsed(this.#found(id, this.sql.get<Row>(`${RECORDS} WHERE targets.id = ?`, id)));
  }

  labelled(): ChipRecord[] {
    return this.sql.all<Row>(`${RECORDS} WHERE +class_id NOT NULL AND NOT removed ORDER BY targets.id`).map(parsed);
  }

  placedLabels(): PlacedLabel[] {
    const rows = this.sql.all<Omit<PlacedLabel, 'box' | 'corners'> & Outline>(
      `SELECT targets.id, source, box, corners, name AS label, coalesce(role, 'train') AS role, ${FINGERPRINT} AS fingerprint
       FROM targets JOIN classes ON classes.id = class_id WHERE NOT removed ORDER BY targets.id`,
    );
    return rows.map(({ box, corners, ...row }) => ({ ...row, ...outlineOf({ box, corners }) }));
  }

  read(id: number): Chip {
    const row = this.sql.get<{ hash: string; geometry: string; origins: string; isCut: 0 | 1 } & Outline>(
      `SELECT chips.hash, geometry, origins, box, corners, ${FINGERPRINT} NOT NULL AS isCut
       FROM targets JOIN chips ON chips.hash = coalesce(targets.hash, former_hash) WHERE targets.id = ?`,
      id,
    );
    const { hash, geometry, origins, isCut, ...outline } = this.#found(id, row);
    const { box, corners } = outlineOf(outline);
    return {
      ...this.pixels(hash),
      geometry: JSON.parse(geometry) as Geometry,
      origins: JSON.parse(origins) as Origins,
      ...(isCut && { box: boxCueOf(box, corners) }),
    };
  }

  /** The hashes of all pixels in the file. */
  stored(): string[] {
    return this.sql.column('SELECT hash FROM chips ORDER BY id');
  }

  /** Checked against their hash. */
  pixels(hash: string): Omit<Chip, keyof Cut | 'box'> {
    const [data] = this.sql.column<Buffer>(
      'SELECT data FROM chips JOIN chip_pixels ON chip_id = id WHERE hash = ?',
      hash,
    );
    const finding = (): string => {
      const owner = this.withHash(hash);
      return `the pixels of ${owner ? `chip ${owner.id} (${owner.source})` : 'a removed chip'} are not as they were saved`;
    };
    return this.sql.verified(finding, () => {
      const pixels = decode(data) as Chip;
      return pixelsHash(pixels) === hash && pixels;
    });
  }

  /** The hashes of the pixels that only undo could bring back. */
  spare(): string[] {
    return this.sql.column(`SELECT hash FROM chips WHERE ${IS_SPARE}`);
  }

  spareCount(): number {
    const query = 'SELECT (SELECT count(*) FROM chips) - (SELECT count(DISTINCT hash) FROM targets WHERE NOT removed)';
    return this.sql.column<number>(query)[0];
  }

  /** Deletes those of these pixels that no target has, not even a removed one. */
  discard(hashes: string[]): void {
    const query = `DELETE FROM chips WHERE hash ${IN_LIST} AND NOT EXISTS (SELECT 1 FROM targets WHERE hash = chips.hash)`;
    this.sql.run(query, JSON.stringify(hashes));
  }

  /** Takes these pixels, and all that shows them, from the removed targets that have them. Those keep their ids. */
  erase(hashes: string[]): void {
    const erased = `SELECT id FROM targets WHERE hash ${IN_LIST} AND removed`;
    const list = JSON.stringify(hashes);
    for (const cache of ['predictions', 'scatterers'])
      this.sql.run(`DELETE FROM ${cache} WHERE chip_id IN (${erased})`, list);
    this.sql.run(`UPDATE targets SET hash = NULL, source = '', claims = NULL WHERE id IN (${erased})`, list);
    this.discard(hashes);
  }

  #found<Found>(id: number, row: Found | undefined): Found {
    if (row === undefined) throw new UserError(`This project has no chip ${id}.`);
    return row;
  }
}
