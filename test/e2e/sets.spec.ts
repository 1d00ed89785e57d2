import { join } from 'node:path';
import { speckledScene } from '../detection/scenes.ts';
import { sentinelGrd, under, written } from '../imagery/products/vendors.ts';
import { greyPng } from '../support/image-writers.ts';
import { expect, test } from './fixtures.ts';
import { button, labelsOf, typePath } from './screen.ts';

test("the preview tells scenes and detections from chips, and a detection waits for the analyst's word", async ({
  page,
  scratch,
  openApp,
}) => {
  const [project, set] = [join(scratch, 'sets.trihedral'), join(scratch, 'set')];
  const scene = greyPng({ width: 400, height: 300, values: new Uint16Array(speckledScene(400, 300, []).values) });
  const found = '0 0.2 0.2 0.2 0.2 0.31\n0 0.4 0.5 0.7 0.7 0.65 0.8 0.35 0.6 0.8';
  written({ 'a.png': scene, 'a.txt': found, 'classes.txt': 'tug', ...under('b.SAFE', sentinelGrd()) }, set);

  await openApp(project);
  await button(page, 'Import folders…').click();
  await typePath(page, set);
  await expect(page.getByRole('dialog')).toContainText('2 new scenes, and 2 detections to review.');
  await expect(page.getByText('Checking the files…')).toBeHidden();
  await expect(page.getByRole('dialog').getByText('Unlabelled', { exact: true })).toHaveCount(0);
  await button(page, 'Import').click();
  await button(page, 'Show the scenes').click();

  const targets = page.getByRole('listbox', { name: 'Targets' }).getByRole('option');
  await expect(targets).toHaveText([/tug.*0\.80/, /tug.*0\.31/]);
  await expect(page.getByRole('option', { name: 'Has targets to review' })).toHaveText([/a\.png/]);
  expect(await labelsOf(project, set)).toEqual({});
  await page.keyboard.press('j');
  await page.keyboard.press('y');
  await expect.poll(() => labelsOf(project, set)).toEqual({ 'a.png': 'tug' });
});
