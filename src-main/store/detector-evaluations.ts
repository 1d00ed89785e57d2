import type { DetectorFigures } from '../../src-preload/contract/detector.ts';
import { Queries } from './database.ts';

/** How detectors have done on held-out scenes. Each is named by the hash of its record. */
export class DetectorEvaluations extends Queries {
  add(detector: string, testSet: string, figures: DetectorFigures): void {
    const query = 'INSERT INTO detector_evaluations (detector, test_set, figures) VALUES (?, ?, ?)';
    this.sql.run(query, detector, testSet, JSON.stringify(figures));
  }

  get(detector: string, testSet: string): DetectorFigures | undefined {
    const query = 'SELECT figures FROM detector_evaluations WHERE detector = ? AND test_set = ?';
    const figures = this.sql.column<string>(query, detector, testSet).at(0);
    return figures === undefined ? undefined : (JSON.parse(figures) as DetectorFigures);
  }

  /** What it was measured on last. */
  latestTestSet(detector: string): string | undefined {
    const query = 'SELECT test_set FROM detector_evaluations WHERE detector = ? ORDER BY id DESC LIMIT 1';
    return this.sql.column<string>(query, detector).at(0);
  }
}
