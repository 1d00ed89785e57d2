import { Queries } from './database.ts';

export interface ChipPrediction {
  chipId: number;
  bestId: number;
  known: number;
  confidence: number;
}

/** What the live model and the candidates said of each chip, so that none is asked twice. */
export class Predictions extends Queries {
  of(version: number): ChipPrediction[] {
    return this.sql.all(
      'SELECT chip_id AS chipId, best_id AS bestId, known, confidence FROM predictions WHERE version = ?',
      version,
    );
  }

  /** Newest first, since those are what the analyst is looking at. */
  unscoredChips(version: number): number[] {
    return this.sql.column(
      `SELECT id FROM chips WHERE NOT removed
       AND NOT EXISTS (SELECT 1 FROM predictions WHERE version = ? AND chip_id = id) ORDER BY id DESC`,
      version,
    );
  }

  /** Passes over a version that is no longer in use, and chips that are gone. */
  save(version: number, predictions: ChipPrediction[]): void {
    for (const { chipId, bestId, known, confidence } of predictions) {
      this.sql.run(
        `INSERT OR REPLACE INTO predictions SELECT versions.id, chips.id, ?, ?, ? FROM versions, chips
         WHERE versions.id = ? AND state IN ('live', 'candidate') AND chips.id = ?`,
        ...[bestId, known, confidence, version, chipId],
      );
    }
  }
}
