// Steps that several specs take on the screen.
import { relative } from 'node:path';
import type { Page } from 'playwright/test';
import { cliJson } from '../support/cli.ts';
import { expect } from './fixtures.ts';

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export const visit = (page: Page, workspace: string) =>
  page.getByRole('navigation').getByRole('button', { name: workspace }).click();

export const tiles = (page: Page) => page.getByRole('listbox', { name: 'Chips' }).getByRole('option');

export const statusBar = (page: Page) => page.getByRole('contentinfo');

/** Answers the page's own file picker. */
export async function typePath(page: Page, path: string) {
  const field = page.getByRole('textbox', { name: 'Path' });
  await field.fill(path);
  await field.press('Enter');
}

export async function labelAs(page: Page, name: string) {
  await page.keyboard.press('l');
  await page.getByRole('combobox', { name: 'Class name' }).fill(name);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: /^Label / })).toBeHidden();
}

/** Presses a button that opens a decision, gives a reason, and confirms. */
export async function decide(page: Page, verb: string, reason: string) {
  await page.getByRole('button', { name: new RegExp(`^${verb}.*…$`) }).click();
  await page.getByRole('textbox', { name: 'Reason' }).fill(reason);
  await button(page, verb).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

/** The labels that the command line finds, by each source's path within `folder`. */
export async function labelsOf(project: string, folder: string): Promise<Record<string, string>> {
  const labels = await cliJson('labels', '--project', project);
  const named = labels.map(({ source, label }) => [relative(folder, source), label]);
  return Object.fromEntries(named.filter(([path]) => !path.startsWith('..')));
}

export const picture = (page: Page) => page.getByRole('application', { name: 'Scene' });

export async function addScene(page: Page, path: string) {
  await visit(page, 'Scenes');
  await button(page, /^Add scenes…?$/)
    .first()
    .click();
  await typePath(page, path);
  await expect(picture(page)).toBeVisible();
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

export const listed = (page: Page) => page.getByRole('status', { name: 'Listed' });

/** Searches the open scene by keys, and waits until every target is named and listed. */
export async function search(page: Page) {
  await press(page, 'd');
  await expect(button(page, 'Detect')).toBeFocused();
  await press(page, 'Enter');
  await page.getByText('The search is done').waitFor({ timeout: 120_000 });
}
