import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { cliJson } from '../support/cli.ts';
import { hasData } from '../support/data.ts';
import { dropFiles, findDesktopApp, launch, start } from './desktop.ts';
import { expect, test } from './fixtures.ts';
import { button, decide, labelAs, statusBar, tiles, typePath, visit } from './screen.ts';
import { VEHICLES, writeVehicle } from './vehicles.ts';

const [TRAIN, TEST, NEW] = hasData ? [150, 40, 150] : [30, 10, 40];
const data = hasData ? 'MSTAR' : 'generated';

/** `importFolder` starts the import of a folder. */
async function teachAFifthVehicle(page: Page, scratch: string, importFolder: (path: string) => Promise<void>) {
  const [known, found] = [join(scratch, 'known'), join(scratch, 'found')];
  const [oldNames, newName] = [VEHICLES.slice(0, 4), VEHICLES[4]];
  oldNames.forEach((name, vehicle) => {
    writeVehicle(join(known, 'train', name), vehicle, 'train', TRAIN);
    writeVehicle(join(known, 'test', name), vehicle, 'test', TEST);
  });
  writeFileSync(join(known, 'train', oldNames[0], 'empty.jpg'), '');
  writeVehicle(found, 4, 'train', NEW);

  const figure = (name: string) => page.getByRole('group', { name, exact: true });
  const percentIn = async (name: string) => Number(/([\d.]+)%/.exec(await figure(name).innerText())?.[1]);
  const matrix = (name: string) => page.getByRole('grid', { name });
  const chipsIn = async (name: string, truth: string, answer: string) => {
    const cells = matrix(name).getByRole('gridcell', { name: `${truth} called ${answer}:` });
    return Number((await cells.allInnerTexts()).at(0) ?? 0);
  };

  await test.step('import four classes', async () => {
    await importFolder(known);
    const mapping = page.getByRole('table', { name: 'What will be imported' });
    await expect(mapping.getByRole('row', { name: `${oldNames[2]} new ${TRAIN} ${TEST}` })).toBeVisible();

    await button(page, 'Import').click();
    await expect(figure('Imported')).toContainText(String(4 * (TRAIN + TEST)));
    await expect(page.getByRole('listitem').filter({ hasText: 'empty.jpg' })).toContainText('the file is empty');
    await button(page, 'Show the chips').click();
  });

  await test.step('train and approve them', async () => {
    await visit(page, 'Update');
    await button(page, 'Train').click();
    await expect(page.getByRole('heading', { name: 'Candidate v1' })).toBeVisible();
    expect(await percentIn('Closed-set accuracy')).toBeGreaterThan(90);
    await expect(statusBar(page)).toContainText('No live model');
    await decide(page, 'Approve', 'The first four');
    await expect(statusBar(page)).toContainText(/Live model v1.*4 classes/);
  });

  await test.step('open a folder of a fifth vehicle, and label it as a new class', async () => {
    await visit(page, 'Start');
    await importFolder(found);
    await expect(page.getByRole('row', { name: new RegExp(`^Unlabelled.* ${NEW}$`) })).toBeVisible();
    await button(page, 'Import').click();
    await button(page, 'Show the chips').click();
    await expect(tiles(page).filter({ hasText: 'unknown' }).first()).toBeVisible();
    await tiles(page).first().click();
    await page.keyboard.press('ControlOrMeta+a');
    await expect(figure('Selection')).toContainText(`${NEW} of ${NEW} selected`);
    await labelAs(page, newName);
    await expect(button(page, `${newName} new ${NEW}`)).toBeVisible();
  });

  await test.step('update, and compare the matrices', async () => {
    await visit(page, 'Update');
    await expect(page.getByRole('table', { name: 'Changed classes' }).getByRole('rowheader')).toHaveText([
      `${newName} added`,
    ]);
    await button(page, 'Train').click();
    await expect(page.getByRole('heading', { name: 'Candidate v2' })).toBeVisible();
    expect(await percentIn('Closed-set accuracy')).toBeGreaterThan(90);
    await expect(matrix('Live v1').getByRole('row', { name: 'not in model' })).toContainText(newName);
    expect(await chipsIn('Live v1', newName, newName)).toBe(0);
    const recognised = await chipsIn('Candidate v2', newName, newName);
    expect(recognised).toBeGreaterThan((NEW / 5) * 0.7);
    for (const name of oldNames) {
      expect(await chipsIn('Candidate v2', name, name)).toBeGreaterThan(
        (await chipsIn('Live v1', name, name)) - TEST / 5,
      );
    }

    // A wide window shows the difference unasked.
    if (await matrix('Difference').isHidden()) await button(page, 'Difference').click();
    const gain = matrix('Difference').getByRole('gridcell', { name: `${newName} called ${newName}:` });
    await expect(gain).toHaveText(`+${recognised}`);
    await gain.click();
    await expect(figure('Selection')).toContainText(`1 of ${recognised} selected`);
    await expect(tiles(page).first()).toContainText(newName);
    await expect(page.getByRole('region', { name: 'Inspector' })).toContainText(found);
    await button(page, 'Close').click();
  });

  await test.step('approve, then roll back', async () => {
    await decide(page, 'Approve', 'Seen at the crossing');
    await expect(statusBar(page)).toContainText(/Live model v2.*5 classes/);
    await visit(page, 'Models');
    await expect(page.getByRole('region', { name: 'Version 2' })).toContainText('Seen at the crossing');
    await decide(page, 'Roll back', 'Wait for more aspects');
    await expect(statusBar(page)).toContainText(/Live model v1.*4 classes/);
    await expect(page.getByRole('list', { name: 'Versions' }).getByRole('listitem')).toHaveText([
      /v2 retired/,
      /v1 live/,
    ]);
    await button(page, 'History').click();
    await expect(page.getByRole('table', { name: 'History' }).getByRole('row').nth(1)).toContainText(
      'Wait for more aspects',
    );
  });
}

test(`the analyst's loop on ${data} chips, in a browser`, async ({ page, scratch, openApp }) => {
  await openApp();
  await teachAFifthVehicle(page, scratch, async (path) => {
    await button(page, 'Import folders…').click();
    await typePath(page, path);
  });
});

const desktop = findDesktopApp();
const skipped = 'obstacle' in desktop ? ` (skipped: ${desktop.obstacle})` : '';

test(`the analyst's loop on ${data} chips, in Electron${skipped}`, async ({ scratch }) => {
  // In the workflow, a skip would pass for success.
  if ('obstacle' in desktop) return process.env.GITHUB_ACTIONS ? expect(desktop).toBeUndefined() : test.skip();
  await using app = await launch(desktop, scratch);
  await teachAFifthVehicle(app.page, scratch, (path) => dropFiles(app.page, [path]));

  await test.step('a second instance hands its project to the first', async () => {
    const other = join(scratch, 'other.trihedral');
    await cliJson('import', join(scratch, 'found'), '--project', other);
    expect(await once(start(desktop, scratch, other), 'exit')).toEqual([0, null]);
    await expect(app.page).toHaveTitle('other · Trihedral');
  });

  await test.step('closing the window ends the program', async () => {
    const ended = once(app.child, 'exit');
    await app.page.evaluate(() => void setTimeout(close));
    expect(await ended).toEqual([0, null]);
  });
});
