import type { AreaSummary } from '../../src-preload/contract/areas.ts';
import type { AreaKind } from '../../src-preload/shared/areas.ts';
import { ifIntact, withChecksum } from '../checksum.ts';
import { union, wholeMask, type Mask } from '../imagery/areas/mask.ts';
import type { SceneRow } from './scenes.ts';
import { Table } from './table.ts';

export interface Area {
  id: number;
  kind: AreaKind;
  name: string;
  /** With neither of these, it holds for every scene. */
  sceneId: number | null;
  siteId: number | null;
  /** Listed nowhere, and kept for undo. */
  removed: 0 | 1;
  /** Of a reviewed area: what of it was searched when it was marked. Nobody vouched for the rest. */
  ground: Mask | null;
}

const SUMMARY = `SELECT id, kind, name, CASE WHEN scene_id THEN 'scene' WHEN site_id THEN 'site' ELSE 'project' END AS scope
  FROM areas WHERE NOT removed`;

/** Ground to search or to leave out, and ground that is fully reviewed. */
export class Areas extends Table<Area> {
  protected readonly table = 'areas';
  protected override readonly jsonFields = ['ground'];

  /** Returns its id. It counts as removed until a step brings it in. */
  stage(area: Pick<Area, 'kind' | 'name'> & Partial<Area>, shape: Uint8Array): number {
    const id = this.insert({ ...area, removed: 1 });
    this.sql.run('INSERT INTO area_shapes VALUES (?, ?)', id, withChecksum(shape));
    return id;
  }

  /** Those that hold for a scene, or with null for one that is not in the project. */
  of(sceneId: number | null): AreaSummary[] {
    const holds = `scene_id = :sceneId OR site_id = (SELECT site_id FROM scenes WHERE id = :sceneId)
      OR coalesce(scene_id, site_id) IS NULL`;
    return this.sql.all(`${SUMMARY} AND (${holds}) ORDER BY id`, { sceneId });
  }

  all(): AreaSummary[] {
    return this.sql.all(`${SUMMARY} AND NOT EXISTS (SELECT 1 FROM scenes WHERE id = scene_id AND removed) ORDER BY id`);
  }

  shape(id: number): Uint8Array {
    return this.sql.verified(`the shape of area ${id} is not as it was saved`, () =>
      ifIntact(this.sql.column<Buffer>('SELECT shape FROM area_shapes WHERE id = ?', id).at(0)),
    );
  }

  /** The pixels of a scene in which every target has its box. */
  reviewed(scene: Pick<SceneRow, 'id' | 'annotated' | 'width' | 'height'>): Mask {
    if (scene.annotated) return wholeMask(scene);
    const query = 'SELECT id FROM areas WHERE scene_id = ? AND ground NOT NULL AND NOT removed';
    return this.read(this.sql.column(query, scene.id), ['ground']).reduce<Mask>(
      (all, { ground }) => union(all, ground!),
      [],
    );
  }
}
