import { LRUCache } from 'lru-cache';
import type { LeftOut } from '../../src-preload/contract/models.ts';
import type { MeasuredOn } from '../../src-preload/shared/evaluation/measured-on.ts';
import type { Tally } from '../evaluation/confusion.ts';
import { Queries } from './database.ts';
import type { ChipPrediction } from './predictions.ts';

export interface TestResult extends Pick<ChipPrediction, 'chipId' | 'bestId' | 'known' | 'confidence'> {
  truthId: number;
  crossValidated: boolean;
  /** Null where no other test chip is of its group. */
  group: string | null;
  /** The version learned from another chip of its group. */
  leaks: boolean;
  /** One of the chips on which a threshold may be chosen by hand. */
  validation: boolean;
  /** Its `known` by the version without its class. Of the chips of learned classes, only a sample has one. */
  knownWithout: number | null;
}

export interface StoredEvaluation {
  id: number;
  version: number;
  /** A digest of the chips, labels and groups that it was measured on. */
  testSet: string;
}

/** An evaluation by itself, or on the chips that it has in common with another. */
export interface Scope {
  evaluationId: number;
  comparedWith: number | null;
}

/** `leftOut` is why these chips do not count, if they do not. */
export type ScopedTally = Tally & { crossValidated: number; leftOut: keyof LeftOut | null };

/** The results of a `Scope` as `result`, each beside that of the evaluation that it is compared with as `other`. */
const IN_SCOPE = `evaluation_results AS result LEFT JOIN evaluation_results AS other
    ON other.evaluation_id = :comparedWith AND other.chip_id = result.chip_id AND other.truth_id = result.truth_id
  WHERE result.evaluation_id = :evaluationId`;

const IS_TUNED = `EXISTS (SELECT 1 FROM evaluations JOIN versions ON versions.id = evaluations.version
  WHERE evaluations.id IN (:evaluationId, :comparedWith) AND threshold != 0)`;

const WHY_LEFT_OUT = `CASE WHEN result.leaks THEN 'leaking'
  WHEN :comparedWith IS NOT NULL AND other.leaks IS NOT 0 THEN 'unshared'
  WHEN result.validation AND ${IS_TUNED} THEN 'validation' END`;

/** As `IN_SCOPE`, for the chips that count in the figures. */
export const COUNTED_RESULTS = `${IN_SCOPE} AND ${WHY_LEFT_OUT} IS NULL`;

const answerIn = (result: string): string => `iif(${result}.known < 0, NULL, ${result}.best_id)`;

/** Tallies are asked for at every change to the project, and an evaluation never changes. */
const MAX_KEPT_TALLIES = 200_000;

export class Evaluations extends Queries {
  readonly #tallies = new LRUCache<string, ScopedTally[]>({
    maxSize: MAX_KEPT_TALLIES,
    sizeCalculation: ({ length }) => length + 1,
  });

  add(version: number, testSet: string, results: TestResult[], measuredOn?: MeasuredOn): void {
    const id = this.sql.run(
      'INSERT INTO evaluations (version, test_set, created_at, measured_on) VALUES (?, ?, ?, ?)',
      ...[version, testSet, new Date().toISOString(), measuredOn && JSON.stringify(measuredOn)],
    );
    for (const { chipId, truthId, bestId, known, confidence, group, knownWithout, ...is } of results) {
      this.sql.run(
        `INSERT INTO evaluation_results (evaluation_id, chip_id, truth_id, best_id, known, confidence,
           group_key, known_without, cross_validated, leaks, validation) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[id, chipId, truthId, bestId, known, confidence, group, knownWithout],
        ...[is.crossValidated, is.leaks, is.validation].map(Number),
      );
    }
  }

  /** Every version has one, since a candidate is saved together with its first. */
  latest(version: number): StoredEvaluation {
    const query = 'SELECT id, version, test_set AS testSet FROM evaluations WHERE version = ? ORDER BY id DESC LIMIT 1';
    return this.sql.all<StoredEvaluation>(query, version)[0];
  }

  versionOf(evaluationId: number): number {
    return this.sql.column<number>('SELECT version FROM evaluations WHERE id = ?', evaluationId)[0];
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

  /** What the chips were like on which a version was last measured, here or in the project that it came from. */
  measuredOn(version: number): MeasuredOn | undefined {
    const query =
      'SELECT measured_on FROM evaluations WHERE version = ? AND measured_on IS NOT NULL ORDER BY id DESC LIMIT 1';
    const found = this.sql.column<string>(query, version).at(0);
    return found === undefined ? undefined : (JSON.parse(found) as MeasuredOn);
  }

  results(evaluationId: number): TestResult[] {
    const rows = this.sql.all<TestResult>(
      `SELECT chip_id AS chipId, truth_id AS truthId, best_id AS bestId, known, confidence, group_key AS "group",
         known_without AS knownWithout, cross_validated AS crossValidated, leaks, validation
       FROM evaluation_results WHERE evaluation_id = ?`,
      evaluationId,
    );
    return rows.map((row) => ({
      ...row,
      crossValidated: Boolean(row.crossValidated),
      leaks: Boolean(row.leaks),
      validation: Boolean(row.validation),
    }));
  }

  tallies(scope: Scope): ScopedTally[] {
    const key = `${scope.evaluationId} ${scope.comparedWith}`;
    const isStandIn = `(result.known_without IS NOT NULL AND (:comparedWith IS NULL OR other.known_without IS NOT NULL))`;
    const tallies =
      this.#tallies.get(key) ??
      this.sql.all<ScopedTally>(
        `SELECT result.truth_id AS truth, result.best_id AS best, result.group_key AS "group", ${WHY_LEFT_OUT} AS leftOut,
           count(*) AS count, sum(result.known < 0) AS rejected, max(result.cross_validated) AS crossValidated,
           sum(${isStandIn}) AS standIns, sum(${isStandIn} AND result.known_without >= 0) AS standInsAccepted
         FROM ${IN_SCOPE} GROUP BY 1, 2, 3, 4`,
        scope,
      );
    this.#tallies.set(key, tallies);
    return tallies;
  }

  /** The chips that count and that the two evaluations answer differently. A null answer is "unknown". */
  changedAnswers(
    scope: Scope,
  ): { chipId: number; truthId: number; answerId: number | null; beforeId: number | null }[] {
    return this.sql.all(
      `SELECT result.chip_id AS chipId, result.truth_id AS truthId,
         ${answerIn('result')} AS answerId, ${answerIn('other')} AS beforeId
       FROM ${COUNTED_RESULTS} AND answerId IS NOT beforeId`,
      scope,
    );
  }
}
