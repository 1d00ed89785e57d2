import { readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Engines } from '../../src-main/jobs/engines.ts';
import { scratchFolder } from '../support/data.ts';

function openFiles() {
  return readdirSync('/proc/self/fd').flatMap((descriptor) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`);
    } catch {
      return [];
    }
  });
}

test.runIf(process.platform === 'linux')('an idle thread closes the scene that it read last', async () => {
  const path = join(scratchFolder(), 'scene.img');
  writeFileSync(path, Buffer.alloc(64 * 64, 7));
  writeFileSync(`${path}.hdr`, 'ENVI\nsamples = 64\nlines = 64\nbands = 1\ndata type = 1\ninterleave = bsq\n');
  await using engines = new Engines(1);
  await engines.workers.run('readInfo', { path });
  expect(openFiles()).toContain(path);
  await vi.waitFor(() => expect(openFiles()).not.toContain(path), { timeout: 60_000, interval: 250 });
});
