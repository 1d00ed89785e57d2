import { format1 } from './format-1.ts';

/** Its parts run in this order. */
const format2: string[] = [];

/** Entry n takes a project from format version n to n + 1. A released entry is never edited. */
export const migrations: string[] = [format1, format2.join('\n')];
