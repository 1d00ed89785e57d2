import type { Provenance, TargetDecision, TargetOrigin } from '../../src-preload/contract/targets.ts';
import type {
  Box,
  Corners,
  Extent,
  Geometry,
  Origins,
  ResolvedGeometry,
  Role,
} from '../../src-preload/shared/terms.ts';
import { IN_LIST, tick } from './database.ts';
import { Table } from './table.ts';

/** One object: detected, drawn or imported, in a scene or as a loose chip. */
export interface Target {
  id: number;
  removed: 0 | 1;
  origin: TargetOrigin;
  source: string;
  importId: number | null;
  sceneId: number | null;
  /** Shared by the targets of one scene, also where that is not in the project. */
  sceneKey: string | null;

  box: Box;
  corners: Corners | null;
  /** As it was detected or annotated, by which another search or import knows it wherever it has been moved. */
  firstBox: Box;
  strength: number | null;
  score: number | null;
  /** What another tool, whose detection this is, took it for. It is no label. */
  proposedClass: string | null;
  /** Along its own axes, as the detector measured it. */
  extent: Extent | null;
  /** Of its chip. A detection has none until a command needs its pixels. */
  hash: string | null;
  geometry: Geometry;
  origins: Origins;
  /** The geometry that it came with, once the user has given it another. */
  overruled: ResolvedGeometry | null;

  decision: TargetDecision;
  classId: number | null;
  /** The dismissed target of another pass over its site, on whose account it was dismissed. */
  clutterOf: number | null;
  /** Classes that a person has ruled out. */
  notClassIds: number[] | null;
  how: Provenance | null;
  decidedBy: string | null;
  decidedAt: string | null;
  note: string | null;
  /** A person stands by the decision, whatever the model or a duplicate says. */
  confirmed: 0 | 1;
  /** Its label replaced an earlier one. A model repeats what it learned, so its answer says nothing against that. */
  corrected: 0 | 1;
  /** Other labels under which it was imported. */
  claims: { classId: number; source: string }[] | null;

  givenRole: Role | null;
  /** The role in which an update used it. Undo leaves that be, since the model has seen the chip. */
  settledRole: Role | null;
  /** The role that counts. It follows from the other fields. */
  role: Role | null;

  /** A command has changed it, so no search replaces it. */
  touched: 0 | 1;
  stamp: number;
}

export type NewTarget = Pick<Target, 'origin' | 'source' | 'box'> & Partial<Target>;

/** Targets that are listed as chips. The plus keeps a query from reading them in the order of their hashes. */
export const IS_CHIP = 'NOT targets.removed AND +targets.hash NOT NULL';

/** A target's import has not been undone. This is one look into an index, and ten times as quick as `EXISTS`. */
export const IMPORT_STANDS = '(SELECT min(removed) FROM targets AS other WHERE import_id = targets.import_id) IS 0';

const IS_THERE_OR_STAGED = '(NOT removed OR import_id = :importId)';

const SAME_PIXELS = `SELECT id, removed FROM targets
  WHERE hash = :hash AND ${IS_THERE_OR_STAGED} AND coalesce(scene_id != :sceneId, TRUE)`;

/** To within a pixel, since annotation formats round. */
const hasBox = (prefix: '' | 'first_'): string => `scene_id = :sceneId
  AND ${prefix}x BETWEEN (:x0 + :x1) / 2 - 1 AND (:x0 + :x1) / 2 + 1 AND ${prefix}y BETWEEN :y0 - 1 AND :y1 + 1
  AND ${['x0', 'y0', 'x1', 'y1'].map((edge, index) => `abs(${prefix}box ->> ${index} - :${edge}) < 1`).join(' AND ')}`;

const SAME_BOX = `SELECT id, removed FROM targets WHERE ${hasBox('')} AND hash NOT NULL AND ${IS_THERE_OR_STAGED}
  UNION ALL SELECT id, removed FROM targets WHERE ${hasBox('first_')} AND (origin = 'imported' OR +hash NOT NULL)
  AND ${IMPORT_STANDS}`;

export class Targets extends Table<Target> {
  protected readonly table = 'targets';
  protected override readonly jsonFields = [
    'box',
    'corners',
    'firstBox',
    'extent',
    'geometry',
    'origins',
    'overruled',
    'notClassIds',
    'claims',
  ];

  /** Returns its id. It counts as removed until a step brings it in, so that undoing that step takes it away. */
  stage(target: NewTarget): number {
    return this.insert({ ...target, firstBox: target.box, removed: 1 });
  }

  /** Deletes targets that no step has brought in. */
  discard(ids: number[]): void {
    this.sql.run(`DELETE FROM targets WHERE id ${IN_LIST} AND removed AND NOT touched`, JSON.stringify(ids));
  }

  override write(ids: number[], values: Partial<Target>): void {
    super.write(ids, { ...values, touched: 1, stamp: tick(this.sql) });
  }

  /** Later changes have higher stamps. */
  clock(): number {
    return this.sql.column<number>('SELECT now FROM clock')[0];
  }

  /** Whether the pixels or geometry of any chip have changed since that time on the clock. */
  reshapedSince(stamp: number): boolean {
    return this.sql.get(`SELECT 1 FROM targets WHERE reshaped > ? AND ${IS_CHIP}`, stamp) !== undefined;
  }

  /** Those of these that have no chip. */
  uncut(ids: number[]): number[] {
    return this.sql.column(
      `SELECT id FROM targets WHERE id ${IN_LIST} AND +hash IS NULL AND NOT removed`,
      JSON.stringify(ids),
    );
  }

  classIdsOf(ids: number[]): number[] {
    const query = `SELECT DISTINCT class_id FROM targets WHERE id ${IN_LIST} AND +class_id NOT NULL`;
    return this.sql.column(query, JSON.stringify(ids));
  }

  /** About how many there are, with the removed. */
  lastId(): number {
    return this.sql.column<number>('SELECT coalesce(max(id), 0) FROM targets')[0];
  }

  nextImportId(): number {
    return this.sql.column<number>('SELECT coalesce(max(import_id), 0) + 1 FROM targets WHERE import_id NOT NULL')[0];
  }

  /**
   * The target that an imported one would repeat: one with its box in its scene, or one with its pixels from elsewhere.
   * A box that was removed from a scene still counts, for as long as any of its import is left.
   */
  twinOf({ hash, box, sceneId, importId }: NewTarget): number | undefined {
    type Twin = Pick<Target, 'id' | 'removed'>;
    const [x0, y0, x1, y1] = box;
    const twins = [
      ...this.sql.all<Twin>(SAME_PIXELS, { hash, sceneId, importId }),
      ...(sceneId ? this.sql.all<Twin>(SAME_BOX, { sceneId, importId, x0, y0, x1, y1 }) : []),
    ];
    return (twins.find(({ removed }) => !removed) ?? twins.at(0))?.id;
  }

  /** The targets that an import has staged, but for any that another import has brought in meanwhile. */
  staged(importId: number): number[] {
    return this.sql.column(
      `SELECT id FROM targets AS staged WHERE import_id = ? AND hash NOT NULL AND NOT EXISTS (
         SELECT 1 FROM targets WHERE hash = staged.hash AND box = staged.box AND NOT removed)`,
      importId,
    );
  }
}
