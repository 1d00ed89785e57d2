import type { ChipFilter, ChipSummary, ChipView, Claim } from '../../src-preload/contract/chips.ts';
import type { ImportSummary } from '../../src-preload/contract/imports.ts';
import type { Answer, ResolvedGeometry } from '../../src-preload/shared/terms.ts';
import { OUT_OF_USE, standsFor } from './classes.ts';
import { IN_LIST, LIVE, Queries } from './database.ts';
import { COUNTED_RESULTS } from './evaluations.ts';
import { IS_CHIP, type Target } from './targets.ts';

/** Below this confidence, a named chip is worth a second look. Above it, a label that differs is. */
const SURE_CONFIDENCE = 0.9;

const WITH_ANSWERS = `targets LEFT JOIN predictions ON version = ${LIVE} AND chip_id = targets.id`;

const IS_RULED_OUT = `(not_class_ids NOT NULL AND targets.class_id IS NULL AND EXISTS (
  SELECT 1 FROM json_each(not_class_ids) AS other WHERE ${standsFor('other.value')} = ${standsFor('best_id')}))`;

/** The live model may still know a class that has been retired since. That is no name to give, nor is one ruled out. */
const MAY_BE_BEST = `best_id NOT IN ${OUT_OF_USE} AND NOT ${IS_RULED_OUT}`;
const IS_NAMED = `(known >= 0 AND ${MAY_BE_BEST})`;
export const IS_POSSIBLY = `(possibly AND ${MAY_BE_BEST})`;
const IS_UNKNOWN = `(known NOT NULL AND NOT ${IS_NAMED})`;

/** The class that a row of answers names now. Null for "unknown". */
export const NAMED_ID = `iif(${IS_NAMED}, ${standsFor('best_id')}, NULL)`;

const IS_OPEN = `decision = 'open'`;

/** A doubt between two classes is none once they have been merged, or the second has been retired. */
export const CONFIDENCE = `(confidence + iif(
  second_id IN ${OUT_OF_USE} OR ${standsFor('second_id')} = ${standsFor('best_id')}, second_confidence, 0))`;
const IS_DOUBTFUL = `(confidence < ${SURE_CONFIDENCE} AND ${CONFIDENCE} < ${SURE_CONFIDENCE} AND ${IS_NAMED})`;

// A model cannot name a class that it has not learned, so its answer says nothing against such a label.
const IS_QUESTIONABLE = `(NOT confirmed AND NOT corrected AND class_id IN (
  SELECT ${standsFor('class_id')} FROM version_classes WHERE version = ${LIVE} AND class_id NOT IN ${OUT_OF_USE}))`;
const IS_DISAGREEING = `(best_id != class_id AND ${IS_QUESTIONABLE} AND ${CONFIDENCE} >= ${SURE_CONFIDENCE}
  AND ${NAMED_ID} != class_id)`;

const CLAIMED_ID = standsFor(`claim.value ->> 'classId'`);
const OPEN_CLAIMS = `json_each(claims) AS claim WHERE NOT confirmed AND ${CLAIMED_ID} IS NOT class_id`;
const IS_CONFLICTING = `(claims NOT NULL AND EXISTS (SELECT 1 FROM ${OPEN_CLAIMS}))`;

/** Most chips have a label that the model is sure of. They are in no view but `all`, and are cheaply passed over. */
const NEEDS_A_LOOK = `(best_id IS NOT class_id OR class_id IS NULL OR known < 0 OR confidence < ${SURE_CONFIDENCE}
  OR role IS NULL OR claims NOT NULL)`;

const views: Record<ChipView, { condition: string; order?: string }> = {
  all: { condition: 'TRUE' },
  triage: {
    condition: `(${IS_OPEN} OR ${IS_DISAGREEING} OR ${IS_CONFLICTING})`,
    order: `CASE WHEN NOT ${IS_OPEN} THEN 3 WHEN ${IS_POSSIBLY} THEN 0 WHEN ${IS_UNKNOWN} THEN 1
      WHEN ${IS_DOUBTFUL} THEN 2 ELSE 4 END, iif(${IS_POSSIBLY}, -known, known)`,
  },
  unlabelled: { condition: IS_OPEN },
  possibly: { condition: `${IS_OPEN} AND ${IS_POSSIBLY}`, order: 'best_id, known DESC' },
  unknown: { condition: `${IS_UNKNOWN} AND (${IS_OPEN} OR ${IS_QUESTIONABLE})` },
  doubtful: { condition: `${IS_DOUBTFUL} AND (${IS_OPEN} OR ${IS_QUESTIONABLE})` },
  accepted: { condition: `how = 'accepted' AND role IS NULL` },
  disagreeing: { condition: IS_DISAGREEING, order: 'known DESC' },
  conflicting: { condition: IS_CONFLICTING },
  unsure: { condition: `decision = 'unsure'` },
  'not-target': { condition: `decision = 'not-target'` },
};

const IN_CELL = `targets.id IN (
  SELECT result.chip_id FROM ${COUNTED_RESULTS}
  AND result.truth_id = :truthId AND iif(result.known < 0, NULL, result.best_id) IS :answerId)`;

type SummaryRow = Omit<ChipSummary, 'answer'> & Omit<Answer, 'best'> & { best: string | null };

/** What people and the live model say of a chip. */
export interface Standing extends Pick<Target, 'id' | 'classId' | 'decision' | 'confirmed'> {
  /** Null until the model has seen it. `answerId` is null for "unknown" too. */
  bestId: number | null;
  answerId: number | null;
}

/** Finds chips by their labels and by the live model's answers. */
export class ChipSearch extends Queries {
  ids({ view = 'all', classId, role, importId, text, cell, among }: ChipFilter): number[] {
    const { condition, order } = views[view];
    const conditions = [
      IS_CHIP,
      view !== 'all' && NEEDS_A_LOOK,
      condition,
      classId !== undefined && 'class_id = :classId',
      role && 'role = :role',
      importId !== undefined && 'import_id = :importId',
      text && 'instr(lower(source), lower(:text))',
      cell && IN_CELL,
    ];
    const ids = this.sql.column<number>(
      `SELECT targets.id FROM ${WITH_ANSWERS} WHERE ${conditions.filter(Boolean).join(' AND ')}
       ORDER BY ${order ? `${order}, ` : ''}targets.id`,
      { classId, role, importId, text, ...cell, comparedWith: cell?.comparedWith ?? null },
    );
    if (!among) return ids;
    const matching = new Set(ids);
    return among.filter((id) => matching.has(id));
  }

  counts(): Record<ChipView, number> {
    const columns = Object.entries(views).map(([view, { condition }]) =>
      view === 'all'
        ? `(SELECT count(*) FROM targets WHERE ${IS_CHIP}) AS "all"`
        : `count(*) FILTER (WHERE ${condition}) AS "${view}"`,
    );
    const query = `SELECT ${columns.join(', ')} FROM ${WITH_ANSWERS} WHERE ${IS_CHIP} AND ${NEEDS_A_LOOK}`;
    return this.sql.all<Record<ChipView, number>>(query)[0];
  }

  geometries(filter: ChipFilter): (ResolvedGeometry & { chips: number })[] {
    const rows = this.sql.all<{ resolved: string; chips: number }>(
      `SELECT json_object('geometry', json(geometry), 'origins', json(origins)) AS resolved, count(*) AS chips
       FROM targets WHERE id ${IN_LIST} GROUP BY geometry, origins`,
      JSON.stringify(this.ids(filter)),
    );
    return rows.map(({ resolved, chips }) => ({ ...(JSON.parse(resolved) as ResolvedGeometry), chips }));
  }

  imports(): ImportSummary[] {
    return this.sql.all(`SELECT import_id AS id, count(*) AS chips, min(source) AS source FROM targets
      WHERE import_id IS NOT NULL AND ${IS_CHIP} GROUP BY import_id ORDER BY import_id DESC`);
  }

  /** With the live model's answers, or with those that an evaluation recorded. */
  summaries(ids: number[], evaluationId?: number): ChipSummary[] {
    const answers =
      evaluationId === undefined
        ? WITH_ANSWERS
        : `targets LEFT JOIN (SELECT *, 0 AS possibly, NULL AS second_id, 0 AS second_confidence FROM evaluation_results)
           ON evaluation_id = :evaluationId AND chip_id = targets.id`;
    const rows = this.sql.all<SummaryRow>(
      `SELECT targets.id, source, class_id AS classId, role, decision, how,
         concat(hash, geometry ->> 'scale') AS picture, name AS best, iif(${IS_NAMED}, name, NULL) AS label,
         iif(${IS_POSSIBLY}, name, NULL) AS possibly, known, ${CONFIDENCE} AS confidence,
         CASE WHEN ${IS_CONFLICTING} THEN 'conflicting' WHEN ${IS_DISAGREEING} THEN 'disagreeing' END AS flag
       FROM ${answers} LEFT JOIN classes ON classes.id = ${standsFor('best_id')} WHERE targets.id ${IN_LIST}`,
      JSON.stringify(ids),
      { evaluationId },
    );
    return rows.map(({ best, label, possibly, known, confidence, ...chip }) => ({
      ...chip,
      answer: best === null ? null : { best, label, possibly, known, confidence },
    }));
  }

  /** The class that the live model names for each of these targets, where it names one. */
  namedClasses(ids: number[]): Map<number, number> {
    return this.#bestClasses(ids, IS_NAMED);
  }

  /** Likewise, the provisional class that it says each possibly is. */
  possibleClasses(ids: number[]): Map<number, number> {
    return this.#bestClasses(ids, IS_POSSIBLY);
  }

  #bestClasses(ids: number[], condition: string): Map<number, number> {
    const rows = this.sql.all<{ id: number; classId: number }>(
      `SELECT id, ${standsFor('best_id')} AS classId FROM ${WITH_ANSWERS} WHERE id ${IN_LIST} AND ${condition}`,
      JSON.stringify(ids),
    );
    return new Map(rows.map(({ id, classId }) => [id, classId]));
  }

  /** The other labels under which a chip was imported, until a person has settled it. */
  claims(id: number): Claim[] {
    return this.sql.all(
      `SELECT (SELECT name FROM classes WHERE id = ${CLAIMED_ID}) AS name, claim.value ->> 'source' AS source
       FROM targets, ${OPEN_CLAIMS} AND targets.id = ?`,
      id,
    );
  }

  /** In the order of their hashes, which is a fair shuffle that owes nothing to folders or file names. */
  standings(): Standing[] {
    return this.sql.all(`
      SELECT id, class_id AS classId, decision, confirmed, ${standsFor('best_id')} AS bestId, ${NAMED_ID} AS answerId
      FROM ${WITH_ANSWERS} WHERE ${IS_CHIP} ORDER BY +hash`);
  }
}
