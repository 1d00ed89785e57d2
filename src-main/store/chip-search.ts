import type { ChipFilter, ChipSummary, ChipView, Claim } from '../../src-preload/contract/chips.ts';
import type { ImportSummary } from '../../src-preload/contract/imports.ts';
import { answerOf } from '../recognition/answer.ts';
import { IN_LIST, LIVE, Queries } from './database.ts';
import type { LabelState } from './labels.ts';

/** Below this confidence, a named chip is worth a second look. Above it, a label that differs is. */
const SURE_CONFIDENCE = 0.9;

const WITH_ANSWERS = `chips LEFT JOIN predictions ON version = ${LIVE} AND chip_id = chips.id`;

/** A class, or the one that it was merged into. */
const standsFor = (classId: string): string => `(SELECT coalesce(merged_into, id) FROM classes WHERE id = ${classId})`;

const IS_OPEN = '(class_id IS NULL AND mark IS NULL)';
const IS_DOUBTFUL = `(known >= 0 AND confidence < ${SURE_CONFIDENCE})`;

// A model cannot name a class that it has not learned, so its answer says nothing against such a label.
const IS_QUESTIONABLE = `(NOT confirmed AND class_id IN (SELECT class_id FROM version_classes WHERE version = ${LIVE}))`;
const IS_DISAGREEING = `(best_id != class_id AND known >= 0 AND confidence >= ${SURE_CONFIDENCE}
  AND ${IS_QUESTIONABLE} AND ${standsFor('best_id')} != class_id)`;

const OPEN_CLAIMS = `label_claims AS claim JOIN chips AS claimed ON claimed.id = claim.chip_id
  WHERE NOT claimed.confirmed AND ${standsFor('claim.class_id')} IS NOT claimed.class_id`;
const IS_CONFLICTING = `chips.id IN (SELECT claim.chip_id FROM ${OPEN_CLAIMS})`;

const views: Record<ChipView, { condition: string; order?: string }> = {
  all: { condition: 'TRUE' },
  triage: {
    condition: `(${IS_OPEN} OR ${IS_DISAGREEING} OR ${IS_CONFLICTING})`,
    order: `CASE WHEN NOT ${IS_OPEN} THEN 2 WHEN known < 0 THEN 0 WHEN ${IS_DOUBTFUL} THEN 1 ELSE 3 END, known`,
  },
  unlabelled: { condition: IS_OPEN },
  unknown: { condition: `known < 0 AND (${IS_OPEN} OR ${IS_QUESTIONABLE})` },
  doubtful: { condition: `${IS_DOUBTFUL} AND (${IS_OPEN} OR ${IS_QUESTIONABLE})` },
  disagreeing: { condition: IS_DISAGREEING, order: 'known DESC' },
  conflicting: { condition: IS_CONFLICTING },
  unsure: { condition: `mark = 'unsure'` },
  'not-target': { condition: `mark = 'not-target'` },
};

const IN_CELL = `chips.id IN (
  SELECT chip_id FROM evaluation_results AS result
  WHERE evaluation_id = :evaluationId AND truth_id = :truthId AND iif(result.known < 0, NULL, result.best_id) IS :answerId)`;

type SummaryRow = Omit<ChipSummary, 'answer'> & { best: string | null; known: number; confidence: number };

/** What people and the live model say of a chip. */
export interface Standing extends Pick<LabelState, 'id' | 'classId' | 'mark' | 'confirmed'> {
  /** Null until the model has seen it. `answerId` is null for "unknown" too. */
  bestId: number | null;
  answerId: number | null;
}

/** Finds chips by their labels and by the live model's answers. */
export class ChipSearch extends Queries {
  ids({ view = 'all', classId, role, importId, text, cell, among }: ChipFilter): number[] {
    const { condition, order } = views[view];
    const conditions = [
      'NOT removed',
      condition,
      classId !== undefined && 'class_id = :classId',
      role && 'role = :role',
      importId !== undefined && 'import_id = :importId',
      text && 'instr(lower(source), lower(:text))',
      cell && IN_CELL,
    ];
    const ids = this.sql.column<number>(
      `SELECT chips.id FROM ${WITH_ANSWERS} WHERE ${conditions.filter(Boolean).join(' AND ')}
       ORDER BY ${order ? `${order}, ` : ''}chips.id`,
      { classId, role, importId, text, ...cell },
    );
    if (!among) return ids;
    const matching = new Set(ids);
    return among.filter((id) => matching.has(id));
  }

  counts(): Record<ChipView, number> {
    const columns = Object.entries(views).map(
      ([view, { condition }]) => `count(*) FILTER (WHERE ${condition}) AS "${view}"`,
    );
    return this.sql.all<Record<ChipView, number>>(
      `SELECT ${columns.join(', ')} FROM ${WITH_ANSWERS} WHERE NOT removed`,
    )[0];
  }

  imports(): ImportSummary[] {
    return this.sql.all(`SELECT import_id AS id, count(*) AS chips, min(source) AS source FROM chips
      WHERE import_id IS NOT NULL AND NOT removed GROUP BY import_id ORDER BY import_id DESC`);
  }

  summaries(ids: number[]): ChipSummary[] {
    const rows = this.sql.all<SummaryRow>(
      `SELECT chips.id, source, class_id AS classId, role, mark, name AS best, known, confidence,
         CASE WHEN ${IS_CONFLICTING} THEN 'conflicting' WHEN ${IS_DISAGREEING} THEN 'disagreeing' END AS flag
       FROM ${WITH_ANSWERS} LEFT JOIN classes ON classes.id = ${standsFor('best_id')} WHERE chips.id ${IN_LIST}`,
      JSON.stringify(ids),
    );
    return rows.map(({ best, known, confidence, ...chip }) => ({
      ...chip,
      answer: best === null ? null : answerOf(best, { known, confidence }),
    }));
  }

  /** The other labels under which a chip's very pixels were imported, until a person has settled it. */
  claims(id: number): Claim[] {
    return this.sql.all(
      `SELECT (SELECT name FROM classes WHERE id = ${standsFor('claim.class_id')}) AS name, claim.source
       FROM ${OPEN_CLAIMS} AND claim.chip_id = ?`,
      id,
    );
  }

  /** In the order of their hashes, which is a fair shuffle that owes nothing to folders or file names. */
  standings(): Standing[] {
    return this.sql.all(`
      SELECT chips.id, class_id AS classId, mark, confirmed, ${standsFor('best_id')} AS bestId,
        iif(known >= 0, ${standsFor('best_id')}, NULL) AS answerId
      FROM ${WITH_ANSWERS} WHERE NOT removed ORDER BY hash`);
  }
}
