import type { VersionState } from '../../src-preload/contract/models.ts';
import type { Settings } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import type { Model, ModelClass, StoredPart } from '../recognition/model.ts';
import { Queries } from './database.ts';

/** A model whose classes are a project's. */
export interface ProjectModel extends Model {
  classes: (ModelClass & { id: number })[];
}

export interface Version {
  version: number;
  state: VersionState;
  /** The version that was live when this one was made, and the one that was when it was approved. */
  parent: number | null;
  replaced: number | null;
  method: string;
  settings: Settings;
  threshold: number;
  createdAt: string;
  learnSeconds: number;
  importedFrom: string | null;
}

const VERSIONS = `
  SELECT id AS version, state, parent, replaced, method, settings, threshold, created_at AS createdAt,
    learn_seconds AS learnSeconds, imported_from AS importedFrom
  FROM versions`;

export class Versions extends Queries {
  addCandidate(model: ProjectModel, origin: Pick<Version, 'parent' | 'learnSeconds' | 'importedFrom'>): number {
    const extractor = model.extractor ? this.#keep(model.extractor) : null;
    const version = this.sql.run(
      `INSERT INTO versions (state, parent, method, settings, threshold, extractor, created_at, learn_seconds, imported_from)
       VALUES ('candidate', :parent, :method, :settings, :threshold, :extractor, :now, :learnSeconds, :importedFrom)`,
      {
        ...origin,
        method: model.method,
        settings: JSON.stringify(model.settings),
        threshold: model.threshold,
        extractor,
        now: new Date().toISOString(),
      },
    );
    for (const { id, part, head } of model.classes) {
      this.sql.run('INSERT INTO version_classes VALUES (?, ?, ?, ?)', version, id, this.#keep(part), head ?? null);
    }
    return version;
  }

  /** Oldest first. */
  all(): Version[] {
    return this.#where('TRUE');
  }

  candidates(): Version[] {
    return this.#where(`state = 'candidate'`);
  }

  live(): Version | undefined {
    return this.#where(`state = 'live'`).at(0);
  }

  get(version: number): Version {
    const found = this.#where('id = ?', version).at(0);
    if (!found) throw new UserError(`This project has no model version ${version}.`);
    return found;
  }

  /** In the order in which the classes were made. */
  classesOf(version: number): { id: number; name: string; part: string }[] {
    const query =
      'SELECT id, name, part FROM version_classes JOIN classes ON id = class_id WHERE version = ? ORDER BY id';
    return this.sql.all(query, version);
  }

  /** The classes that have held this part in a version that came from a model file, earliest first. */
  classesImportedWith(part: string): number[] {
    return this.sql.column(
      `SELECT class_id FROM versions CROSS JOIN version_classes ON version = id
       WHERE imported_from IS NOT NULL AND part = ? ORDER BY id`,
      part,
    );
  }

  model({ version, method, settings, threshold }: Version): ProjectModel {
    const [extractor] = this.sql.column<string | null>('SELECT extractor FROM versions WHERE id = ?', version);
    const heads = this.sql.column<Buffer | null>(
      'SELECT head FROM version_classes WHERE version = ? ORDER BY class_id',
      version,
    );
    const classes = this.classesOf(version).map((row, i) => ({
      ...row,
      part: this.part(row.part),
      head: heads[i] ?? undefined,
    }));
    return { method, settings, threshold, extractor: extractor === null ? undefined : this.part(extractor), classes };
  }

  part(hash: string): StoredPart {
    const [{ chipHashes, ...origin }] = this.sql.all<{
      recipe: string | null;
      base: string | null;
      chipHashes: string;
    }>('SELECT recipe, base, chip_hashes AS chipHashes FROM parts WHERE hash = ?', hash);
    const data = (): Buffer => this.sql.column<Buffer>('SELECT data FROM parts WHERE hash = ?', hash)[0];
    return { ...origin, hash, chipHashes: JSON.parse(chipHashes) as string[], data };
  }

  setState(version: number, state: VersionState): void {
    this.sql.run('UPDATE versions SET state = ? WHERE id = ?', state, version);
    if (state !== 'live') this.sql.run('DELETE FROM predictions WHERE version = ?', version);
  }

  setReplaced(version: number, replaced: number): void {
    this.sql.run('UPDATE versions SET replaced = ? WHERE id = ?', replaced, version);
  }

  /** Stores a part unless it is there already, and returns its hash. */
  #keep(part: StoredPart): string {
    if (!this.sql.get('SELECT 1 FROM parts WHERE hash = ?', part.hash)) {
      const values = [part.hash, part.recipe, part.base, JSON.stringify(part.chipHashes), part.data()];
      this.sql.run('INSERT INTO parts VALUES (?, ?, ?, ?, ?)', ...values);
    }
    return part.hash;
  }

  #where(condition: string, ...values: unknown[]): Version[] {
    return this.sql
      .all<Omit<Version, 'settings'> & { settings: string }>(`${VERSIONS} WHERE ${condition} ORDER BY id`, ...values)
      .map((row) => ({ ...row, settings: JSON.parse(row.settings) as Settings }));
  }
}
