import * as fc from 'fast-check';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: 1, numRuns: 50 });

// Each test file gets its own temporary folder and settings, so that none touches the user's.
const sandbox = mkdtempSync(join(tmpdir(), 'trihedral-test-'));
process.env.TMPDIR = sandbox;
process.env.TRIHEDRAL_HOME = join(sandbox, 'home');
afterAll(() => rmSync(sandbox, { recursive: true, force: true }));
