import type Database from 'better-sqlite3';
import { format1 } from './format-1.ts';
import { areasFormat2 } from './format-2-areas.ts';
import { detectorFormat2 } from './format-2-detector.ts';
import { modelsFormat2 } from './format-2-models.ts';
import { reviewFormat2 } from './format-2-review.ts';
import { sceneFilesFormat2 } from './format-2-scene-files.ts';
import { sitesFormat2 } from './format-2-sites.ts';
import { targetsFormat2 } from './format-2-targets.ts';

type Part = string | ((db: Database.Database) => void);

export type Migration = Part | Part[];

/** Entry n takes a project from format version n to n + 1. A released entry is never edited. */
export const migrations: Migration[] = [
  format1,
  [targetsFormat2, modelsFormat2, reviewFormat2, sceneFilesFormat2, sitesFormat2, detectorFormat2, areasFormat2],
];
