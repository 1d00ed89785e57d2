import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, statusBar, tiles, visit } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('a network trains in view, is cancelled and trained again, and its map shows an overlap', async ({
  page,
  scratch,
  openApp,
}) => {
  const project = join(scratch, 'network.trihedral');
  for (const [target, name] of ['Anvil', 'Barge'].entries()) {
    writeGenerated(join(scratch, 'chips', 'train', name), target, 16);
    writeGenerated(join(scratch, 'chips', 'test', name), target, 8, 2);
  }
  // Two of Barge's test chips are really of Anvil.
  writeGenerated(join(scratch, 'chips', 'test', 'Barge', 'mislabelled'), 0, 2, 3);
  await cliJson('import', join(scratch, 'chips'), '--project', project);
  await openApp(project);
  await visit(page, 'Update');
  await page.getByRole('combobox', { name: 'Method' }).selectOption('mpfr');
  await expect(page.getByText('This update first trains a network')).toBeVisible();

  // So long that no machine ends it before it is cancelled.
  await page.getByText('Settings', { exact: true }).click();
  await page.getByRole('spinbutton', { name: 'Epochs' }).fill('1000');
  await button(page, 'Train').click();
  await expect(page.getByRole('heading', { name: /left, loss/ })).toBeVisible({ timeout: 60_000 });
  // The job and the place outlive a reload.
  await page.reload();
  await expect(page.getByRole('img', { name: 'Loss at each step' })).toBeVisible();
  await expect(button(page, 'Training…')).toBeDisabled();
  await statusBar(page)
    .getByRole('button', { name: /^Cancel/ })
    .click();
  await expect(page.getByRole('region', { name: 'Network training' })).toBeHidden();
  await page.getByText('Settings', { exact: true }).click();
  await button(page, 'Use the defaults').click();

  await button(page, 'Train').click();
  const map = page.getByRole('region', { name: 'Map of features' });
  await expect(map.getByRole('img', { name: '18 chips and 20 prototypes' })).toBeVisible({ timeout: 90_000 });
  await expect(page.getByRole('region', { name: 'Network training' })).toContainText('Step 40 of 40');
  await map.getByRole('button', { name: /Barge.*Anvil/ }).click();
  await expect(page.getByRole('dialog', { name: 'Barge taken for Anvil' })).toBeVisible();
  await expect(tiles(page)).toHaveCount(2);
});
