// The main job on imagery as a vendor delivers it: north up, from oblique look directions, with no setting given.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright/test';
import { readChipFile } from '../../src-main/imagery/open.ts';
import { cliJson } from '../support/cli.ts';
import { dataPath, hasData } from '../support/data.ts';
import { writeNorthUpScene } from '../support/north-up-scene.ts';
import { expectAccessible } from './accessible.ts';
import { expect, test } from './fixtures.ts';
import { addScene, button, decide, listed, picture, search, statusBar, visit } from './screen.ts';
import { writeVehicle } from './vehicles.ts';

test.skip(!hasData, 'It needs the MSTAR chips of TRIHEDRAL_DATA.');

const compass = (page: Page) => page.getByRole('button', { name: /Range .*(stated|given|derived|estimated|assumed)$/ });

function chipsOf(name: string, role: string, count: number) {
  const files = globSync(dataPath('mstar-soc', role, name, '*')).sort();
  return Array.fromAsync({ length: count }, (_, i) =>
    readChipFile(files[Math.floor(((i + 0.5) * files.length) / count)]),
  );
}

async function detect(page: Page) {
  await search(page);
  await page.getByRole('combobox', { name: 'Class' }).selectOption('any');
  await expect(page.getByRole('option', { name: /predicted|unknown/ }).first()).toBeVisible();
}

async function countOf(page: Page, kind: string) {
  await page.getByRole('combobox', { name: 'Class' }).selectOption({ label: kind });
  return parseInt(await listed(page).innerText());
}

test('a class that is labelled in one Capella scene is found in another that looks from the other side', async ({
  page,
  scratch,
  openApp,
}) => {
  const [project, first, second] = ['depot.trihedral', 'monday.tif', 'friday.tif'].map((name) => join(scratch, name));
  writeVehicle(join(scratch, 'known', 'BTR70'), 1, 'train', 200);
  writeVehicle(join(scratch, 'known', 'T72'), 2, 'train', 200);
  await cliJson('import', join(scratch, 'known'), '--project', project);
  await cliJson('update', '--project', project, '--approve');
  const known = [...(await chipsOf('BTR70', 'test', 4)), ...(await chipsOf('T72', 'test', 5))];
  writeNorthUpScene(first, [...known, ...(await chipsOf('ZIL131', 'train', 55))], {
    bearingDeg: 125,
    depressionDeg: 17,
  });
  writeNorthUpScene(second, [...(await chipsOf('ZIL131', 'test', 16)), ...known], {
    bearingDeg: 283,
    depressionDeg: 15,
  });
  await openApp(project);

  await test.step('the known vehicles are named, and the lorries are not', async () => {
    await addScene(page, first);
    await expect(compass(page)).toHaveAccessibleName(/North 0° Range 125° derived/);
    await detect(page);
    expect((await countOf(page, 'BTR70')) + (await countOf(page, 'T72'))).toBeGreaterThanOrEqual(8);
    // Two classes reject about 88% of other vehicles on validation, which is 48 of these, give or take 2.
    expect(await countOf(page, 'Unknown to the model')).toBeGreaterThanOrEqual(44);
  });

  await test.step('label the lorries, and approve them', async () => {
    await button(page, 'All listed').click();
    await page.getByRole('menuitem', { name: /^Label as…/ }).click();
    await page.getByRole('combobox', { name: 'Class name' }).fill('Lorry');
    await page.keyboard.press('Enter');
    await visit(page, 'Update');
    await button(page, 'Train').click();
    await expect(page.getByRole('heading', { name: 'Candidate v2' })).toBeVisible();
    await decide(page, 'Approve', 'Lorries at the depot');
    await expect(statusBar(page)).toContainText(/Live model v2.*3 classes/);
  });

  await test.step('find them from the other side', async () => {
    await addScene(page, second);
    await expect(compass(page)).toHaveAccessibleName(/Range 283° derived/);
    await detect(page);
    const lorries = await countOf(page, 'Lorry');
    expect(lorries).toBeGreaterThanOrEqual(13);
    expect(lorries).toBeLessThanOrEqual(16);
  });

  await test.step('a drag overrules the range direction, as one step of undo', async () => {
    await compass(page).click();
    const { x, y } = (await picture(page).boundingBox())!;
    await page.mouse.move(x + 200, y + 300);
    await page.mouse.down();
    await page.mouse.move(x + 300, y + 200, { steps: 4 });
    await page.mouse.up();
    await expect(compass(page)).toHaveAccessibleName(/Range 45° given/);
    await button(page, 'Display and geometry').click();
    await expect(page.getByLabel('Range direction (°)')).toHaveValue('45');
    await expectAccessible(page, 'range direction');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(compass(page)).toHaveAccessibleName(/Range 283° derived/);
  });
});
