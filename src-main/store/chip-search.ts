import type { ChipFilter, ChipSummary, ChipView } from '../../src-preload/contract/chips.ts';
import type { ImportSummary } from '../../src-preload/contract/imports.ts';
import { answerOf } from '../recognition/answer.ts';
import { IN_LIST, LIVE, Queries } from './database.ts';

/** Below this confidence, a named chip is worth a second look. */
const DOUBTFUL_CONFIDENCE = 0.9;

const WITH_ANSWERS = `chips LEFT JOIN predictions ON version = ${LIVE} AND chip_id = chips.id`;

const views: Record<ChipView, string> = {
  all: 'TRUE',
  unlabelled: 'class_id IS NULL',
  unknown: 'known < 0',
  doubtful: `known >= 0 AND confidence < ${DOUBTFUL_CONFIDENCE}`,
  disagreeing: 'known >= 0 AND best_id != class_id',
};

const IN_CELL = `chips.id IN (
  SELECT chip_id FROM evaluation_results AS result
  WHERE evaluation_id = :evaluationId AND truth_id = :truthId AND iif(result.known < 0, NULL, result.best_id) IS :answerId)`;

type SummaryRow = Omit<ChipSummary, 'answer'> & { best: string | null; known: number; confidence: number };

/** Finds chips by their labels and by the live model's answers. */
export class ChipSearch extends Queries {
  ids({ view = 'all', classId, role, importId, text, cell }: ChipFilter): number[] {
    const conditions = [
      'NOT removed',
      views[view],
      classId !== undefined && 'class_id = :classId',
      role && 'role = :role',
      importId !== undefined && 'import_id = :importId',
      text && 'instr(lower(source), lower(:text))',
      cell && IN_CELL,
    ];
    return this.sql.column(
      `SELECT chips.id FROM ${WITH_ANSWERS} WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY chips.id`,
      { classId, role, importId, text, ...cell },
    );
  }

  counts(): Record<ChipView, number> {
    const columns = Object.entries(views).map(
      ([view, condition]) => `count(*) FILTER (WHERE ${condition}) AS "${view}"`,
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
      `SELECT chips.id, source, class_id AS classId, role, name AS best, known, confidence
       FROM ${WITH_ANSWERS} LEFT JOIN classes ON classes.id = best_id WHERE chips.id ${IN_LIST}`,
      JSON.stringify(ids),
    );
    return rows.map(({ best, known, confidence, ...chip }) => ({
      ...chip,
      answer: best === null ? null : answerOf(best, { known, confidence }),
    }));
  }
}
