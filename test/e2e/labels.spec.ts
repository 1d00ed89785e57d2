// Ordinary steps that must never store a wrong label, as the analyst sees them.
import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, labelAs, labelsOf, tiles, typePath, visit } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('predictions, mended labels and class keys', async ({ page, scratch, openApp }) => {
  const project = join(scratch, 'labels.trihedral');
  const known = join(scratch, 'known');
  for (const [target, name] of ['Anvil', 'Barge'].entries()) {
    writeGenerated(join(known, 'train', name), target, 20);
    writeGenerated(join(known, 'test', name), target, 4, 2);
  }
  writeGenerated(join(known, 'train', 'Anvil', 'wrong'), 1, 1, 3);
  writeGenerated(join(known, 'test', 'Anvil', 'wrong'), 1, 1, 4);
  await cliJson('import', known, '--project', project);
  await cliJson('update', '--approve', '--project', project);
  writeGenerated(join(scratch, 'loose'), 0, 3, 5);
  await cliJson('import', join(scratch, 'loose'), '--project', project);
  await openApp(project);
  await visit(page, 'Chips');
  const { keyboard } = page;
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const search = page.getByRole('searchbox', { name: 'Search by path' });

  await test.step('accepting everything replaces no label, and teaches nothing', async () => {
    const before = await labelsOf(project, known);
    await button(page, 'Unlabelled 3').click();
    await expect(tiles(page)).toHaveText(['Anvil?', 'Anvil?', 'Anvil?']);
    await keyboard.press('g');
    await button(page, 'Select all').click();
    await expect(page.getByRole('group', { name: 'Selection' })).toContainText('53 of 53');
    await keyboard.press('a');
    await button(page, 'Accepted 3').click();
    await expect(inspector).toContainText(/Prediction accepted by .*The model does not learn from it/);
    expect(await labelsOf(project, known)).toEqual(before);
  });

  await test.step('Check names the class of the similar chips, and a mended label is left in peace', async () => {
    await keyboard.press('d');
    await button(page, 'Check').click();
    await expect(inspector).toContainText('The chips most like this one are labelled Barge');
    await keyboard.press('g');
    await expect(page.getByRole('group', { name: 'Selection' })).toContainText('53 chips');
    await search.fill(join('train', 'Anvil', 'wrong'));
    await expect(tiles(page)).toHaveCount(1);
    await tiles(page).click();
    await expect(inspector).toContainText('Label imported');
    await labelAs(page, 'barge');
    await expect(inspector).toContainText('Labelled by');
    await expect(button(page, 'Barge provisional 25')).toBeVisible();
    await expect(button(page, 'Use Anvil')).toBeHidden();
  });

  await test.step("a candidate's cell shows the candidate's predictions, and accepts none", async () => {
    await cliJson('update', '--project', project);
    await visit(page, 'Update');
    await page.getByRole('grid', { name: /v2/ }).getByRole('row').nth(1).getByRole('gridcell').nth(1).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('heading', { name: 'Model v2' })).toBeVisible();
    await expect(dialog.getByRole('img', { name: 'Reconstruction, for Barge' })).toBeVisible();
    await expect(dialog.getByRole('button', { name: 'Accept' })).toBeDisabled();
    await dialog.getByRole('button', { name: 'More' }).click();
    await expect(page.getByRole('menu')).toBeFocused();
    await keyboard.press('Escape');
    await expect(page.getByRole('menu')).toBeHidden();
    await dialog.getByRole('button', { name: 'Close' }).click();
  });

  await test.step('a retired class is predicted no more, and the others keep their keys', async () => {
    await visit(page, 'Chips');
    await button(page, 'Edit Anvil').press('Enter');
    await page.getByRole('combobox', { name: 'State' }).selectOption('Retired');
    await button(page, 'Save').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await search.fill(join('loose', '0.png'));
    await expect(inspector).toContainText('Prediction accepted');
    await expect(inspector).toContainText('Its best class, Anvil, is retired.');
    await expect(inspector.getByText('unknown', { exact: true })).toBeVisible();
    await tiles(page).click();
    for (const key of '12') await keyboard.press(key);
    await expect(button(page, 'Barge provisional 26')).toBeVisible();
    await keyboard.press('ControlOrMeta+z');
    await keyboard.press('ControlOrMeta+z');
    await expect(page.getByRole('heading', { name: 'Retired' })).toBeHidden();
  });
});

test('importing, setting geometry and erasing', async ({ page, scratch, openApp }) => {
  for (const [target, name] of ['Boeing737', 'Boeing787', 'Left out'].entries()) {
    writeGenerated(join(scratch, 'set', name), target, 3);
  }
  await openApp();
  const { keyboard } = page;
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const preview = page.getByRole('table', { name: 'What will be imported' }).getByRole('rowheader');

  async function tickTwoClasses() {
    await keyboard.press('ControlOrMeta+i');
    await page.getByRole('textbox', { name: 'Path' }).fill(scratch);
    await button(page, 'Open this path').click();
    await button(page, 'set').click();
    for (const name of ['Boeing737', 'Boeing787']) await page.getByRole('checkbox', { name: `Choose ${name}` }).check();
    await button(page, 'Choose').click();
  }

  await test.step('ticked folders are classes, and the import is one step of undo', async () => {
    await expect(button(page, 'Import folders…')).toBeVisible();
    await tickTwoClasses();
    await expect(preview).toHaveText([/Boeing737\s+new/, /Boeing787\s+new/]);
    await button(page, 'Import').click();
    await button(page, 'Show the chips').click();
    await expect(tiles(page)).toHaveCount(6);
    await keyboard.press('ControlOrMeta+z');
    await expect(button(page, 'All chips 0')).toBeVisible();
    await keyboard.press('ControlOrMeta+Shift+z');
    await expect(button(page, 'Boeing787 3')).toBeVisible();
  });

  await test.step('the smallest tiles show what tells two names apart', async () => {
    await page.getByRole('slider', { name: 'Tile size' }).fill('48');
    await expect(tiles(page).last().locator('[data-text="787"]')).toBeInViewport({ ratio: 0.9 });
  });

  await test.step('geometry is set for chips, and for a class, each as one step', async () => {
    await tiles(page).first().click();
    await keyboard.press('Shift+G');
    await page.getByLabel('Range direction (°)').fill('13');
    await keyboard.press('Enter');
    await expect(inspector).toContainText(/Range direction\s*13°\s*given/);
    await button(page, 'Edit Boeing737').press('Enter');
    await page.getByText('Geometry of its 3 chips').click();
    await expect(page.getByLabel('Present geometry')).toContainText(/13°\s*given\s*1 chip/);
    await page.getByLabel('Range direction (°)').fill('90');
    await page.getByLabel('Spacing (m)').fill('0.3');
    await expectAccessible(page, 'The geometry of a class');
    await button(page, 'Save').click();
    await expect(inspector).toContainText(/Right\s*given\s*Spacing\s*0.3 × 0.3 m/);
    await keyboard.press('ControlOrMeta+z');
    await expect(inspector).toContainText(/13°\s*given\s*Spacing\s*As each class/);
  });

  await test.step('a duplicate stays as it is, and the preview says where a name will go', async () => {
    await keyboard.press('ControlOrMeta+i');
    await typePath(page, join(scratch, 'set', 'Boeing737'));
    await page.getByRole('combobox', { name: 'Labels' }).selectOption('One class for all');
    await page.getByRole('combobox', { name: 'Class name' }).fill('boeing787');
    await expect(preview).toHaveText(/boeing787\s+goes to\s+Boeing787/);
    await button(page, 'Import').click();
    await expect(page.getByRole('dialog')).toContainText('already held 3 duplicates');
    await keyboard.press('Escape');
    await expect(button(page, 'Boeing737 3')).toBeVisible();
  });

  await test.step('a cancelled import leaves nothing, and says so', async () => {
    const many = join(scratch, 'many');
    // So many large chips take many times as long as a click.
    writeGenerated(many, 3, 5, 1, 256);
    for (let copy = 5; copy < 3000; copy++) linkSync(join(many, `${copy % 5}.png`), join(many, `${copy}.png`));
    await keyboard.press('ControlOrMeta+i');
    await typePath(page, many);
    await button(page, 'Import').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Cancel: Import' }).click();
    await expect(page.getByRole('dialog')).toContainText('Nothing was imported');
    await keyboard.press('Escape');
    await expect(button(page, 'All chips 6')).toBeVisible();
  });

  await test.step('removed chips are erased, and come back with the settings of their new import', async () => {
    await keyboard.press('ControlOrMeta+a');
    await keyboard.press('Shift+Delete');
    await button(page, 'Erase 6 removed chips…').click();
    await button(page, 'Erase for good').click();
    await expect(button(page, /^Erase/)).toHaveCount(0);
    await expect(button(page, 'Undo')).toBeDisabled();
    await tickTwoClasses();
    await page.getByRole('combobox', { name: 'Role' }).selectOption('All for testing');
    await button(page, 'Import').click();
    await button(page, 'Show the chips').click();
    await expect(page.getByTitle('0 train, 3 test')).toHaveCount(2);
    await expect(inspector).not.toContainText('13°');
  });
});
