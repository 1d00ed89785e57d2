import { join } from 'node:path';
import { cliJson } from '../support/cli.ts';
import { expect, test } from './fixtures.ts';
import { button, labelAs, tiles } from './screen.ts';
import { writeGenerated } from './vehicles.ts';

test('chips are selected by pointer and keys, labelled by keys, and undone', async ({ page, scratch, openApp }) => {
  const project = join(scratch, 'keys.trihedral');
  writeGenerated(join(scratch, 'loose'), 0, 300);
  await cliJson('import', join(scratch, 'loose'), '--project', project);
  await openApp(project);
  await button(page, '300 left to label').click();
  const bar = page.getByRole('group', { name: 'Selection' });
  const tile = (index: number) => page.locator(`[role=option][aria-posinset="${index + 1}"]`);

  await test.step('only the rows in view are in the page', async () => {
    await tile(0).click();
    expect(await tiles(page).count()).toBeLessThan(100);
    await page.keyboard.press('End');
    await expect(tile(299)).toBeInViewport({ ratio: 1 });
    await expect(tile(299).locator('img')).toBeVisible();
    await page.keyboard.press('Home');
  });

  await test.step('selecting', async () => {
    await tile(4).click({ modifiers: ['Shift'] });
    await expect(bar).toContainText('5 of 300 selected');
    await tile(2).click({ modifiers: ['ControlOrMeta'] });
    await expect(bar).toContainText('4 of 300 selected');
    await page.keyboard.press('Escape');
    await expect(bar).toContainText('300 chips');

    const { x, y, width, height } = (await tile(0).boundingBox())!;
    await page.mouse.move(x + 9, y + 9);
    await page.mouse.down();
    await page.mouse.move(x + 2.5 * width, y + 1.5 * height, { steps: 3 });
    await page.mouse.up();
    await expect(bar).toContainText('6 of 300 selected');

    await page.keyboard.press('Home');
    await page.keyboard.press('Shift+ArrowRight');
    await page.keyboard.press('Shift+ArrowRight');
    await expect(bar).toContainText('3 of 300 selected');
  });

  await test.step('each press of a number labels one chip and moves on, however fast', async () => {
    await labelAs(page, 'Anvil');
    await expect(bar).toContainText('297 chips');
    await page.keyboard.press('Home');
    for (let press = 0; press < 5; press++) await page.keyboard.press('1');
    await expect(bar).toContainText('1 of 292 selected');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(button(page, 'Anvil 7')).toBeVisible();
    await page.keyboard.press('ControlOrMeta+Shift+z');
    await expect(button(page, 'Anvil 8')).toBeVisible();
  });

  await test.step('no shortcut fires behind a dialog or while typing', async () => {
    await page.keyboard.press('?');
    await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Label as that class');
    await page.keyboard.press('1');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.keyboard.press('/');
    await page.keyboard.type('117.png');
    await expect(tiles(page)).toHaveCount(1);
    expect(await cliJson('labels', '--project', project)).toHaveLength(8);
  });
});
