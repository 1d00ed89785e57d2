import { format1 } from './format-1.ts';
import { modelsFormat2 } from './format-2-models.ts';
import { reviewFormat2 } from './format-2-review.ts';

/** Its parts run in this order. */
const format2: string[] = [modelsFormat2, reviewFormat2];

/** Entry n takes a project from format version n to n + 1. A released entry is never edited. */
export const migrations: string[] = [format1, format2.join('\n')];
