import { IN_LIST, Queries, tick } from './database.ts';
import { IS_CHIP } from './targets.ts';

export interface ChipPrediction {
  chipId: number;
  bestId: number;
  known: number;
  confidence: number;
  /** It is offered as possibly the best class. Only the screens and exports need that, so `of` leaves it out. */
  possibly?: boolean;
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
    for (const { chipId, bestId, known, confidence, possibly = false } of predictions) {
      this.sql.run(
        `INSERT OR REPLACE INTO predictions SELECT versions.id, targets.id, ?, ?, ?, ? FROM versions, targets
         WHERE versions.id = ? AND state IN ('live', 'candidate') AND targets.id = ? AND reshaped <= ?`,
        ...[bestId, known, confidence, Number(possibly), version, chipId, asOf],
      );
    }
    const ids = JSON.stringify(predictions.map(({ chipId }) => chipId));
    this.sql.run(`UPDATE targets SET stamp = ? WHERE id ${IN_LIST} AND +scene_id NOT NULL`, tick(this.sql), ids);
  }
}
