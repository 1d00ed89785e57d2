import { inflateSync } from 'node:zlib';
import type { Scattering } from '../../src-preload/shared/terms.ts';
import { IN_LIST, Queries } from './database.ts';

export interface StoredFit {
  found: Scattering | { reason: string };
  /** Deflated float32. */
  map: Uint8Array;
}

const lossOf = (chipId: number): string => `the scattering centres of chip ${chipId} are not as they were saved`;

/** A cache of each chip's centres and of their map. An entry holds for one extractor, and for the geometry that the chip had. */
export class Scatterers extends Queries {
  unfitted(chipIds: number[], extractor: number): number[] {
    return this.sql.column(
      `SELECT id FROM targets LEFT JOIN scatterers ON chip_id = id AND extractor = ? AND scatterers.geometry = targets.geometry
       WHERE id ${IN_LIST} AND chip_id IS NULL`,
      ...[extractor, JSON.stringify(chipIds)],
    );
  }

  save(chipId: number, extractor: number, geometry: object, { found, map }: StoredFit): void {
    const values = [chipId, extractor, JSON.stringify(geometry), JSON.stringify(found), map];
    this.sql.run('INSERT OR REPLACE INTO scatterers VALUES (?, ?, ?, ?, ?)', ...values);
  }

  fittedIds(): number[] {
    return this.sql.column('SELECT chip_id FROM scatterers');
  }

  found(chipId: number): StoredFit['found'] {
    const [text] = this.sql.column<string>('SELECT found FROM scatterers WHERE chip_id = ?', chipId);
    return this.sql.verified(lossOf(chipId), () => JSON.parse(text) as StoredFit['found']);
  }

  map(chipId: number): Float32Array {
    const [deflated] = this.sql.column<Uint8Array>('SELECT map FROM scatterers WHERE chip_id = ?', chipId);
    // Deflated data has a checksum.
    return this.sql.verified(lossOf(chipId), () => new Float32Array(new Uint8Array(inflateSync(deflated)).buffer));
  }
}
