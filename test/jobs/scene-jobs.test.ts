import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeSpeckledScene } from '../detection/scenes.ts';
import { startApp } from '../support/api.ts';
import { scratchFolder } from '../support/data.ts';

test('a search takes over from the job on its scene, and leaves those on other scenes alone', async () => {
  const folder = scratchFolder();
  const paths = [1, 2].map((seed) => {
    const path = join(folder, `${seed}.tif`);
    writeSpeckledScene(path, 1200, 1200, [[100, 100, 130, 120]], { seed });
    return path;
  });
  await using app = await startApp(join(folder, 'a.trihedral'));
  const { detections, scenes } = app.api;
  const [{ ids }, settings] = [await scenes.add({ paths }), await detections.defaults()];

  const outcomes = await Promise.allSettled([...ids, ids[0]].map((id) => detections.run({ id, settings })));

  expect(outcomes).toMatchObject([{ reason: { code: 'CANCELLED' } }, { status: 'fulfilled' }, { status: 'fulfilled' }]);
  for (const id of ids)
    expect(await scenes.targets({ id })).toMatchObject({ search: { complete: true }, changed: [{ box: {} }] });
});
