import type { ReadOptions } from '../../src-preload/terms.ts';
import { Queries } from './database.ts';

export interface NewScene {
  path: string;
  fingerprint: string;
  width: number;
  height: number;
  options: ReadOptions;
}

export class Scenes extends Queries {
  /** A scene that the project already knows takes the new path, and any options that are given. */
  add({ path, fingerprint, width, height, options }: NewScene): { id: number; isNew: boolean } {
    const isNew = !this.sql.get('SELECT 1 FROM scenes WHERE fingerprint = ?', fingerprint);
    const [id] = this.sql.column<number>(
      `INSERT INTO scenes (path, fingerprint, width, height, options) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (fingerprint) DO UPDATE SET path = excluded.path, options = json_patch(options, excluded.options)
       RETURNING id`,
      ...[path, fingerprint, width, height, JSON.stringify(options)],
    );
    return { id, isNew };
  }
}
