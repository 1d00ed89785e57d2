import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, statusBar, typePath } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('the open project is backed up and checked, and damage is named', async ({ page, scratch, openApp }) => {
  const [project, backup] = ['field', 'copy'].map((name) => join(scratch, `${name}.trihedral`));
  writeGenerated(join(scratch, 'chips'), 0, 40);
  await cliJson('import', join(scratch, 'chips'), '--label', 'T-72', '--project', project);
  await openApp(project);
  await statusBar(page).getByRole('button', { name: 'field' }).click();
  const dialog = page.getByRole('dialog', { name: 'Check or back up' });

  await button(page, 'Back up…').click();
  await typePath(page, backup);
  await expect(dialog).toContainText(/Backed up to .*copy\.trihedral\s+Nothing is damaged: 40 chips/);
  expect(await cliJson('labels', '--project', backup)).toHaveLength(40);

  const bytes = readFileSync(backup);
  const pixels = bytes.indexOf('values') + 1000;
  writeFileSync(backup, bytes.fill(0, pixels, pixels + 500));
  await openApp(backup);
  await statusBar(page).getByRole('button', { name: 'copy' }).click();
  await button(page, 'Check').click();
  await expect(dialog.getByRole('alert')).toContainText(/is damaged.*the pixels of chip \d+/s);
});
