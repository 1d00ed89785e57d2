import { IN_LIST, Queries, tick } from './database.ts';
import { IS_CHIP } from './targets.ts';

export interface ChipPrediction {
  chipId: number;
  bestId: number;
  known: number;
  confidence: number;
  /** It is offered as possibly the best class. Only screens and exports need this and the rest, so `of` leaves them out. */
  possibly?: boolean;
  /** The class that is next most likely. */
  secondId?: number;
  secondConfidence?: number;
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
      `SELECT id FROM targets WHERE ${IS_CHIP}
       AND NOT EXISTS (SELECT 1 FROM predictions WHERE version = ? AND chip_id = id) ORDER BY id DESC`,
      version,
    );
  }

  /** Passes over a version that is no longer in use, and targets that are gone or were reshaped after the time `asOf`. */
  save(version: number, predictions: ChipPrediction[], asOf = Infinity): void {
    const query = `SELECT 1 FROM versions WHERE id = ? AND state IN ('live', 'candidate')`;
    if (!this.sql.get(query, version)) return;
    const ids = JSON.stringify(predictions.map(({ chipId }) => chipId));
    const current = new Set(this.sql.column(`SELECT id FROM targets WHERE id ${IN_LIST} AND reshaped <= ?`, ids, asOf));
    for (const { chipId, bestId, known, confidence, possibly = false, secondId, secondConfidence = 0 } of predictions) {
      if (!current.has(chipId)) continue;
      this.sql.run(
        `INSERT OR REPLACE INTO predictions (version, chip_id, best_id, known, confidence, possibly, second_id, second_confidence)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[version, chipId, bestId, known, confidence, Number(possibly), secondId, secondConfidence],
      );
    }
    this.sql.run(`UPDATE targets SET stamp = ? WHERE id ${IN_LIST} AND +scene_id NOT NULL`, tick(this.sql), ids);
  }
}
