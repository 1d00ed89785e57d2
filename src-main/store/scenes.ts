import type { SceneSummary, TargetChanges } from '../../src-preload/contract/scenes.ts';
import type { ClassCount } from '../../src-preload/contract/sites.ts';
import type { DetectionSettings, ReadOptions } from '../../src-preload/shared/terms.ts';
import { UserError } from '../errors.ts';
import type { Identity } from '../imagery/fingerprint.ts';
import type { Placement } from '../imagery/geolocation/placement.ts';
import { Table } from './table.ts';
import { IS_CHIP } from './targets.ts';

export interface Scene extends Identity {
  id: number;
  path: string;
  width: number;
  height: number;
  options: ReadOptions;
  /** The user's, or else its file's: ISO 8601, in UTC. */
  time: string | null;
  siteId: number | null;
}

export interface SceneRow extends Scene {
  search: TargetChanges['search'];
  /** It came with annotations, all of which were read, so the rest of it is empty ground. */
  annotated: 0 | 1;
  /** Listed nowhere, and kept for undo. */
  removed: 0 | 1;
  fileTime: string | null;
  givenTime: string | null;
  /** Null until its file has been read for it. */
  placement: Placement | null;
  awaitedSearch: DetectionSettings | null;
  counted: { basis: string; counts: ClassCount[] } | null;
  clutterBasis: string | null;
}

/** What its file says. */
export type NewScene = Omit<Scene, 'id' | 'options' | 'time' | 'siteId'> &
  Partial<Pick<SceneRow, 'fileTime' | 'placement'>>;

const SCENE = [
  'path',
  'fingerprint',
  'checksum',
  'fileState',
  'width',
  'height',
  'options',
  'time',
  'siteId',
  'removed',
] as const;

export class Scenes extends Table<SceneRow> {
  protected readonly table = 'scenes';
  protected override readonly jsonFields = ['options', 'search', 'placement', 'awaitedSearch', 'counted'];

  /** The scene with this fingerprint, whatever its path. A new one counts as removed until a step brings it in. */
  stage(scene: NewScene): Scene & Pick<SceneRow, 'removed'> {
    const known = this.withFingerprint(scene.fingerprint);
    // Format 1 kept neither.
    if (known && scene.placement) this.write([known.id], { fileTime: scene.fileTime, placement: scene.placement });
    if (known) return known;
    const id = this.insert({ ...scene, options: {}, removed: 1 });
    // Format 1 deleted a removed scene, and left its chips with the fingerprint alone.
    this.sql.run('UPDATE targets SET scene_id = ? WHERE scene_key = ? AND scene_id IS NULL', id, scene.fingerprint);
    return this.read([id], SCENE)[0];
  }

  /** Also a removed one. */
  withFingerprint(fingerprint: string): (Scene & Pick<SceneRow, 'removed'>) | undefined {
    return this.read(this.sql.column('SELECT id FROM scenes WHERE fingerprint = ?', fingerprint), SCENE).at(0);
  }

  unplaced(): number[] {
    return this.sql.column('SELECT id FROM scenes WHERE placement IS NULL AND NOT removed');
  }

  withoutChecksum(): Scene[] {
    return this.read(this.sql.column('SELECT id FROM scenes WHERE checksum IS NULL AND NOT removed'), SCENE);
  }

  awaitingEstimate(): Scene[] {
    const query = `SELECT id FROM scenes WHERE json_type(options, '$.estimated') = 'null' AND NOT removed`;
    return this.read(this.sql.column(query), SCENE);
  }

  get(id: number): Scene {
    const found = this.read([id], SCENE).at(0);
    if (!found || found.removed) throw new UserError('That scene is no longer in this project.');
    return found;
  }

  all(): (Scene & Pick<SceneRow, 'annotated'>)[] {
    return this.read(this.sql.column('SELECT id FROM scenes WHERE NOT removed'), [...SCENE, 'annotated']);
  }

  list(): SceneSummary[] {
    return this.sql.all(`
      SELECT id, path, width, height, time, site_id AS siteId, placement NOT NULL AS placed,
        (SELECT count(*) FROM targets WHERE scene_id = scenes.id AND ${IS_CHIP}) AS boxes,
        EXISTS (SELECT 1 FROM targets WHERE scene_id = scenes.id AND decision = 'open' AND NOT removed) AS toReview,
        json_array(options ->> 'band', options ->> '$.geometry.scale') AS reading
      FROM scenes WHERE NOT removed
      ORDER BY min(id) OVER (PARTITION BY coalesce(site_id, -id)), time NULLS LAST, id`);
  }

  setPath(id: number, path: string): void {
    this.sql.run('UPDATE scenes SET path = :path, file_state = NULL WHERE id = :id AND path != :path', { path, id });
    this.sql.run(`UPDATE targets SET source = :path WHERE scene_id = :id AND source NOT IN (:path, '')`, { path, id });
  }

  chipIds(id: number): number[] {
    return this.sql.column(`SELECT id FROM targets WHERE scene_id = ? AND ${IS_CHIP}`, id);
  }
}
