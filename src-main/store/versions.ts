import type { VersionState } from '../../src-preload/contract/models.ts';
import type { Settings } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import { learnedFrom, type Learned, type Model, type ModelClass } from '../recognition/model.ts';
import { mapRecords, withRecords } from '../recognition/records.ts';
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
  revision: number;
  settings: Settings;
  threshold: number;
  createdAt: string;
  learnSeconds: number;
  importedFrom: string | null;
  hasDetector: boolean;
}

export interface VersionClass extends Pick<ModelClass, 'name' | 'provisional'> {
  id: number;
  learned: string;
  negatives?: string;
}

type Hash = string | null;

const VERSIONS = `
  SELECT id AS version, state, parent, replaced, method, revision, settings, threshold, created_at AS createdAt,
    learn_seconds AS learnSeconds, imported_from AS importedFrom, detector NOT NULL AS hasDetector
  FROM versions`;

export class Versions extends Queries {
  addCandidate(model: ProjectModel, origin: Pick<Version, 'parent' | 'learnSeconds' | 'importedFrom'>): number {
    const { classes, shared = null, background = null, joint = null } = mapRecords(model, (one) => this.#keep(one));
    const { method, revision, threshold } = model;
    const version = this.sql.run(
      `INSERT INTO versions (state, parent, method, revision, settings, threshold, shared, background, joint,
         detector, created_at, learn_seconds, imported_from)
       VALUES ('candidate', :parent, :method, :revision, :settings, :threshold, :shared, :background, :joint,
         :detector, :now, :learnSeconds, :importedFrom)`,
      {
        ...origin,
        ...{ method, revision, threshold, shared, background, joint },
        detector: model.detector ? this.#keep(model.detector) : null,
        settings: JSON.stringify(model.settings),
        now: new Date().toISOString(),
      },
    );
    model.classes.forEach(({ id, provisional }, index) => {
      this.sql.run(
        'INSERT INTO version_classes (version, class_id, place, learned, negatives, provisional) VALUES (?, ?, ?, ?, ?, ?)',
        ...[version, id, index, classes[index].learned, classes[index].negatives ?? null, Number(provisional)],
      );
    });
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

  /** In the model's own order. Their records are named by their hashes. */
  classesOf(version: number): VersionClass[] {
    const rows = this.sql.all<Pick<VersionClass, 'id' | 'name' | 'learned'> & { negatives: Hash; provisional: number }>(
      `SELECT id, name, learned, negatives, provisional FROM version_classes JOIN classes ON id = class_id
       WHERE version = ? ORDER BY place, id`,
      version,
    );
    return rows.map((row) => ({ ...row, negatives: row.negatives ?? undefined, provisional: row.provisional === 1 }));
  }

  /** The classes that have held this class model, or else one grown from it, in an imported version. Earliest first. */
  classesImportedWith(hash: string): number[] {
    const holding = (column: string): number[] =>
      this.sql.column(
        `SELECT class_id FROM versions CROSS JOIN version_classes ON version = id JOIN learned ON hash = learned
         WHERE imported_from IS NOT NULL AND ${column} = ? ORDER BY id`,
        hash,
      );
    const direct = holding('hash');
    return direct.length > 0 ? direct : holding('base');
  }

  model({ version, method, revision, settings, threshold }: Version): ProjectModel {
    const [{ shared, background, joint, detector }] = this.sql.all<
      Record<'shared' | 'background' | 'joint' | 'detector', Hash>
    >('SELECT shared, background, joint, detector FROM versions WHERE id = ?', version);
    const classes = this.classesOf(version);
    const hashes = {
      classes,
      shared: shared ?? undefined,
      background: background ?? undefined,
      joint: joint ?? undefined,
    };
    const records = mapRecords(hashes, (hash) => this.learned(hash));
    return {
      method,
      revision,
      settings,
      threshold,
      ...withRecords(classes, records),
      detector: detector === null ? undefined : this.learned(detector),
    };
  }

  setState(version: number, state: VersionState): void {
    this.sql.run('UPDATE versions SET state = ? WHERE id = ?', state, version);
    if (state !== 'live') this.sql.run('DELETE FROM predictions WHERE version = ?', version);
  }

  setReplaced(version: number, replaced: number): void {
    this.sql.run('UPDATE versions SET replaced = ? WHERE id = ?', replaced, version);
  }

  /** Every record of a method's data, in whatever version. */
  recordHashes(): string[] {
    return this.sql.column('SELECT hash FROM learned');
  }

  /** Its data is checked against its hash each time that it is read. */
  learned(hash: string): Learned {
    const finding = `a stored model (${hash}) is not as it was saved`;
    const row = this.sql.get<Pick<Learned, 'revision' | 'cacheKey'> & { base: Hash; chipHashes: string }>(
      'SELECT revision, cache_key AS cacheKey, base, chip_hashes AS chipHashes FROM learned WHERE hash = ?',
      hash,
    );
    const { base, ...origin } = this.sql.verified(
      finding,
      () => row && { ...row, chipHashes: JSON.parse(row.chipHashes) as string[] },
    );
    const data = (): Buffer => {
      const [stored] = this.sql.column<Buffer>('SELECT data FROM learned WHERE hash = ?', hash);
      // The hash of shared data leaves out its cache key.
      const fits = (cacheKey: string | null): boolean => learnedFrom(stored, { ...origin, cacheKey }).hash === hash;
      return this.sql.verified(finding, () => (fits(origin.cacheKey) || fits(null)) && stored);
    };
    return { ...origin, hash, base: base === null ? undefined : this.learned(base), data };
  }

  /** Stores a record unless it is there already, and returns its hash. Versions share those that did not change. */
  #keep(record: Learned): string {
    const { hash, revision, cacheKey, base, chipHashes } = record;
    if (!this.sql.get('SELECT 1 FROM learned WHERE hash = ?', hash)) {
      this.sql.run(
        'INSERT INTO learned (hash, revision, cache_key, base, chip_hashes, data) VALUES (?, ?, ?, ?, ?, ?)',
        ...[hash, revision, cacheKey, base ? this.#keep(base) : null, JSON.stringify(chipHashes), record.data()],
      );
    }
    return hash;
  }

  #where(condition: string, ...values: unknown[]): Version[] {
    return this.sql
      .all<Omit<Version, 'settings'> & { settings: string }>(`${VERSIONS} WHERE ${condition} ORDER BY id`, ...values)
      .map((row) => ({
        ...row,
        settings: JSON.parse(row.settings) as Settings,
        hasDetector: Boolean(row.hasDetector),
      }));
  }
}
