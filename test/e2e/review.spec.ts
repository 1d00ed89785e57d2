import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { cliJson } from '../support/cli.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { button, decide, labelAs, statusBar, tiles, typePath, visit } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

/** A project in which Anvil and Barge are live, and Crane waits for an update. Crane has no test chips. */
async function projectIn(scratch: string) {
  const project = join(scratch, 'review.trihedral');
  for (const [target, name] of ['Anvil', 'Barge'].entries()) {
    writeGenerated(join(scratch, 'old', 'train', name), target, 24);
    writeGenerated(join(scratch, 'old', 'test', name), target, 8, 2);
  }
  writeGenerated(join(scratch, 'new', 'train', 'Crane'), 2, 24);
  await cliJson('import', join(scratch, 'old'), '--project', project);
  await cliJson('update', '--project', project, '--method', 'dictionary', '--approve');
  await cliJson('import', join(scratch, 'new'), '--project', project);
  return project;
}

async function train(page: Page) {
  await visit(page, 'Update');
  await button(page, 'Train').click();
  await expect(page.getByRole('heading', { name: /^Candidate/ })).toBeVisible();
}

test('a mended label makes the review stale, and a concern needs a reason', async ({ page, scratch, openApp }) => {
  await openApp(await projectIn(scratch));
  await train(page);
  await expect(page.getByRole('list', { name: 'Concerns' })).toContainText('Crane was not measured');

  const matrix = page.getByRole('grid', { name: 'Candidate v2' });
  await matrix.getByRole('gridcell').first().focus();
  for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('dialog', { name: 'Barge called Barge by v2' })).toBeVisible();
  await expect(tiles(page).first()).toContainText('Barge');
  await page.keyboard.press('1');
  await expect(tiles(page).first()).toContainText('Anvil');
  await button(page, 'Close').click();

  await expect(page.getByText('These figures are stale.')).toBeVisible();
  await expect(button(page, 'Approve…')).toBeDisabled();
  await button(page, 'Re-evaluate').click();
  await expect(matrix.getByRole('gridcell', { name: 'Anvil called Barge' })).toHaveText('1');

  await button(page, 'Approve…').click();
  await expect(page.getByRole('dialog')).toContainText('Crane was not measured');
  await expect(button(page, 'Approve')).toBeDisabled();
  await button(page, 'Cancel').click();
  await decide(page, 'Reject', 'Crane needs test chips');
  await expect(statusBar(page)).toContainText('Live model v1');
  await expect(statusBar(page)).not.toContainText('candidate');
});

test('two methods are compared, a threshold is chosen, and a report is saved', async ({ page, scratch, openApp }) => {
  await openApp(await projectIn(scratch));
  await train(page);
  await page.getByRole('combobox', { name: 'Method' }).selectOption('registered');
  await button(page, 'Train').click();
  await expect(page.getByRole('table', { name: 'Candidates' }).getByRole('radio')).toHaveCount(2);
  await page.getByRole('radio', { name: 'v2 dictionary' }).check();
  await expect(page.getByRole('heading', { name: 'Candidate v2' })).toBeVisible();

  await button(page, 'Threshold curve').click();
  await page.getByRole('slider', { name: 'Strictness' }).press('End');
  await expect(page.getByRole('region', { name: 'Threshold' })).toContainText('Unknowns rejected 100.0%');
  await button(page, 'Use this threshold').click();
  await expect(page.getByRole('heading', { name: 'Candidate v4' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'Concerns' })).toContainText('Anvil got worse');

  await button(page, 'Report…').click();
  await button(page, 'Choose where…').click();
  await typePath(page, join(scratch, 'report'));
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.setContent(readFileSync(join(scratch, 'report.html'), 'utf8'));
  await expect(page.getByRole('listitem').filter({ hasText: 'Anvil got worse' })).toBeVisible();
});

test('a refused setting is explained, and can be put right', async ({ page, scratch, openApp }) => {
  await openApp(await projectIn(scratch));
  await visit(page, 'Update');
  await page.getByText('Settings', { exact: true }).click();
  const changed = page.getByRole('table', { name: 'Changed classes' }).getByRole('rowheader');
  const atoms = page.getByRole('spinbutton', { name: 'Atoms' });
  await atoms.fill('-3');
  await atoms.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/atoms/i);
  await expect(button(page, 'Train')).toBeDisabled();
  await atoms.fill('5');
  await atoms.press('Enter');
  await expect(changed).toHaveText(['Anvil changed', 'Barge changed', 'Crane added']);
  await button(page, 'Use the defaults').click();
  await expect(changed).toHaveText(['Crane added']);
});

test('a model is exported, and another project approves it and accepts its answers', async ({
  page,
  scratch,
  openApp,
}) => {
  const file = join(scratch, 'two.trimodel');
  await openApp(await projectIn(scratch));
  await visit(page, 'Models');
  await button(page, 'Export…').click();
  await expect(page.getByRole('dialog')).toContainText('as sensitive as the imagery');
  await button(page, 'Choose where…').click();
  await typePath(page, join(scratch, 'two'));
  await expect.poll(() => existsSync(file)).toBe(true);

  await visit(page, 'Start');
  await button(page, 'Close project').click();
  await expect(statusBar(page)).toContainText('No project');
  writeGenerated(join(scratch, 'loose'), 1, 5, 3);
  await button(page, 'Import folders…').click();
  await typePath(page, join(scratch, 'loose'));
  await button(page, 'Import').click();
  await button(page, 'Show the chips').click();
  await visit(page, 'Models');
  await button(page, 'Import a model…').click();
  await typePath(page, file);
  await decide(page, 'Approve', 'From the other desk');

  await visit(page, 'Chips');
  await expect(tiles(page)).toHaveText(Array(5).fill('Barge?'));
  await button(page, 'Select all').click();
  await page.keyboard.press('a');
  await expect(tiles(page)).toHaveText(Array(5).fill(/Barge$/));
  await button(page, 'Undo').first().click();
  await expect(tiles(page)).toHaveText(Array(5).fill('Barge?'));
});

test('hostile class names, file names and reasons stay text', async ({ page, scratch, openApp }) => {
  const folderName = '&lt;b&gt;{name}%s';
  const typedName = `<img src=x onerror=alert(1)>'); --</b> A320/321`;
  const fileName = process.platform === 'win32' ? '&amp;.png' : '<img src=x onerror=alert(2)>.png';
  writeGenerated(join(scratch, 'odd', folderName), 0, 30);
  writeGenerated(join(scratch, 'odd', 'plain'), 1, 30);
  writeFileSync(join(scratch, 'odd', 'plain', fileName), 'not a picture');
  const shownAsText = async (text: string) => {
    await expect(page.getByText(text).first()).toBeVisible();
    await expect(page.locator('img[src=x], b')).toHaveCount(0);
  };

  await openApp();
  await button(page, 'Import folders…').click();
  await typePath(page, join(scratch, 'odd'));
  await shownAsText(folderName);
  await button(page, 'Import').click();
  await expect(page.getByRole('dialog', { name: 'Import finished' })).toBeVisible();
  await shownAsText(fileName);
  await button(page, 'Show the chips').click();
  await button(page, 'plain 30').click();
  await expect(tiles(page).first()).toContainText('plain');
  await button(page, 'Select all').click();
  await labelAs(page, typedName);
  await shownAsText(typedName);
  await train(page);
  await expect(page.getByRole('rowheader', { name: typedName }).first()).toBeVisible();
  await decide(page, 'Approve', `<b>${typedName}`);
  await visit(page, 'Models');
  await shownAsText(`<b>${typedName}`);
  await button(page, 'History').click();
  await shownAsText(`as ${typedName}`);
});

test('no screen has a serious accessibility finding, in either theme', async ({ page, scratch, openApp }) => {
  const check = (screen: string) => expectAccessible(page, screen);

  await openApp(await projectIn(scratch));
  await expect(button(page, '88 chips to browse')).toBeVisible();
  await check('Start');
  await button(page, 'Import folders…').click();
  await typePath(page, join(scratch, 'old'));
  await page.getByText('Geometry, where').click();
  await check('Import');
  await button(page, 'Cancel').click();
  await visit(page, 'Chips');
  await tiles(page).first().click();
  await expect(page.getByRole('img', { name: /^Residual/ }).first()).toBeVisible();
  await check('Chips');
  await train(page);
  await page.getByText('Settings', { exact: true }).click();
  await check('Update');
  await visit(page, 'Models');
  await expect(page.getByRole('grid')).toBeVisible();
  await check('Models');
});

test('Review opens the candidate that was asked for, and an approval says what it rejects', async ({
  page,
  scratch,
  openApp,
}) => {
  const project = await projectIn(scratch);
  await openApp(project);
  await train(page);
  const method = page.getByRole('combobox', { name: 'Method' });
  await method.selectOption('registered');
  await button(page, 'Train').click();
  await expect(page.getByRole('heading', { name: 'Candidate v3' })).toBeVisible();

  await visit(page, 'Models');
  await page.getByRole('list', { name: 'Versions' }).getByRole('button', { name: /^v2/ }).click();
  await button(page, 'Review').click();
  await expect(page.getByRole('heading', { name: 'Candidate v2' })).toBeVisible();
  await expect(page.getByRole('group', { name: 'False acceptance' })).toContainText('From live');
  await button(page, 'Approve…').click();
  await expect(page.getByRole('dialog')).toContainText('This rejects the waiting candidate v3');
  await button(page, 'Cancel').click();
  await decide(page, 'Approve', 'Crane is measured elsewhere');
  await expect(method).toHaveValue('dictionary');
});
