import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = process.env.TRIHEDRAL_DATA ?? '';

/** Whether the real SAR data is here. Tests that need it use `skipIf(!hasData)`. */
export const hasData = root !== '' && existsSync(root);

export const dataPath = (...parts) => join(root, ...parts);

/** A new empty folder. Under Vitest it is removed when the test file ends. */
export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'scratch-'));
