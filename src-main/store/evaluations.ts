import type { Tally } from '../evaluation/confusion.ts';
import { Queries } from './database.ts';
import type { ChipPrediction } from './predictions.ts';

export interface TestResult extends ChipPrediction {
  truthId: number;
  crossValidated: boolean;
}

export interface StoredEvaluation {
  id: number;
  version: number;
  /** A digest of the chips and labels that it was measured on. */
  testSet: string;
}

const NAMED_RIGHTLY = (result: string): string => `(${result}.best_id = ${result}.truth_id AND ${result}.known >= 0)`;

export class Evaluations extends Queries {
  add(version: number, testSet: string, results: TestResult[]): void {
    const id = this.sql.run(
      'INSERT INTO evaluations (version, test_set, created_at) VALUES (?, ?, ?)',
      ...[version, testSet, new Date().toISOString()],
    );
    for (const { chipId, truthId, bestId, known, confidence, crossValidated } of results) {
      this.sql.run(
        'INSERT INTO evaluation_results VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[id, chipId, truthId, bestId, known, confidence, Number(crossValidated)],
      );
    }
  }

  /** Every version has one, since a candidate is saved together with its first. */
  latest(version: number): StoredEvaluation {
    const query = 'SELECT id, version, test_set AS testSet FROM evaluations WHERE version = ? ORDER BY id DESC LIMIT 1';
    return this.sql.all<StoredEvaluation>(query, version)[0];
  }

  /** The last evaluations of two versions that were made on the same test chips, if any were. */
  latestInCommon(version: number, other: number): StoredEvaluation[] | undefined {
    const pair = this.sql.get<{ id: number; otherId: number; testSet: string }>(
      `SELECT one.id, other.id AS otherId, test_set AS testSet FROM evaluations AS one JOIN evaluations AS other
       USING (test_set) WHERE one.version = ? AND other.version = ? ORDER BY one.id DESC, other.id DESC LIMIT 1`,
      ...[version, other],
    );
    return (
      pair && [
        { id: pair.id, version, testSet: pair.testSet },
        { id: pair.otherId, version: other, testSet: pair.testSet },
      ]
    );
  }

  results(evaluationId: number): (ChipPrediction & { truthId: number })[] {
    return this.sql.all(
      `SELECT chip_id AS chipId, truth_id AS truthId, best_id AS bestId, known, confidence
       FROM evaluation_results WHERE evaluation_id = ?`,
      evaluationId,
    );
  }

  tallies(evaluationId: number): (Tally & { crossValidated: number })[] {
    return this.sql.all(
      `SELECT truth_id AS truth, best_id AS best, count(*) AS count, sum(known < 0) AS rejected,
         max(cross_validated) AS crossValidated
       FROM evaluation_results WHERE evaluation_id = ? GROUP BY truth_id, best_id`,
      evaluationId,
    );
  }

  /** The chips that one evaluation named rightly and the other did not. */
  rightOnlyIn(evaluationId: number, otherId: number): number[] {
    return this.sql.column(
      `SELECT chip_id FROM evaluation_results AS one JOIN evaluation_results AS other USING (chip_id)
       WHERE one.evaluation_id = ? AND other.evaluation_id = ? AND ${NAMED_RIGHTLY('one')} AND NOT ${NAMED_RIGHTLY('other')}`,
      ...[evaluationId, otherId],
    );
  }
}
